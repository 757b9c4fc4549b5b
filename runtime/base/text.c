#include "base/text.h"

#include <string.h>

#include "base/unicode.h"

void text_flush(struct text *out) {
  if (out->used) out->deliver(out->destination, out->buffer, out->used);
  out->used = 0;
}

static void text_byte(struct text *out, char byte) {
  if (out->used == sizeof out->buffer) text_flush(out);
  out->buffer[out->used++] = byte;
}

void text_bytes(struct text *out, const char *bytes, size_t size) {
  for (size_t i = 0; i < size; i++) text_byte(out, bytes[i]);
}

void text_string(struct text *out, const char *string) {
  while (*string) text_byte(out, *string++);
}

void text_spaces(struct text *out, size_t count) {
  while (count--) text_byte(out, ' ');
}

struct spelling spell_hex_byte(unsigned char byte) {
  static const char digits[] = "0123456789abcdef";
  return (struct spelling){{digits[byte >> 4], digits[byte & 15]}};
}

static struct spelling escape_byte(unsigned char byte) {
  struct spelling hex = spell_hex_byte(byte);
  switch (byte) {
  case '\n':
    return (struct spelling){"\\n"};
  case '\r':
    return (struct spelling){"\\r"};
  case '\t':
    return (struct spelling){"\\t"};
  default:
    return (struct spelling){{'\\', 'x', hex.text[0], hex.text[1]}};
  }
}

/* Returns the width, and writes only if there is an `out`. */
static size_t escape(struct text *out, const char *string) {
  size_t width = 0;
  while (*string) {
    uint32_t code_point;
    size_t size = utf8_decode(string, &code_point);
    if (size && !unicode_is_control(code_point)) {
      if (out) text_bytes(out, string, size);
      width += unicode_width(code_point);
      string += size;
    } else {
      struct spelling escaped = escape_byte((unsigned char)*string++);
      if (out) text_string(out, escaped.text);
      width += strlen(escaped.text);
    }
  }
  return width;
}

void text_escaped(struct text *out, const char *string) { escape(out, string); }
size_t text_escaped_width(const char *string) { return escape(NULL, string); }

static void text_signed(struct text *out, int value) {
  if (value < 0) text_byte(out, '-');
  text_string(out, spell_integer(value < 0 ? -(uint64_t)value : (uint64_t)value).text);
}

void text_format_list(struct text *out, const char *format, va_list arguments) {
  for (; *format; format++) {
    if (*format != '%' || *++format == '%') {
      text_byte(out, *format);
    } else if (*format == 's') {
      text_escaped(out, va_arg(arguments, const char *));
    } else if (*format == 'd') {
      text_signed(out, va_arg(arguments, int));
    } else {
      format++; /* %lu */
      text_string(out, spell_integer(va_arg(arguments, unsigned long)).text);
    }
  }
}

void text_format(struct text *out, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  text_format_list(out, format, arguments);
  va_end(arguments);
}

struct spelling spell_decimal(uint64_t value, unsigned decimals, const char *unit) {
  char reversed[24];
  unsigned digits = 0;
  do {
    reversed[digits++] = (char)('0' + value % 10);
    value /= 10;
  } while (value || digits <= decimals);

  struct spelling result = {{0}};
  char *next = result.text;
  while (digits) {
    if (digits == decimals) *next++ = '.';
    *next++ = reversed[--digits];
  }
  while (*unit) *next++ = *unit++;
  return result;
}

struct spelling spell_integer(uint64_t value) { return spell_decimal(value, 0, ""); }
