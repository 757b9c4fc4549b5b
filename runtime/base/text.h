/* Buffered text output with no stdio, malloc or locale, so that it works in a signal handler.
 * A writer belongs to one thread. */
#ifndef PROF_BASE_TEXT_H
#define PROF_BASE_TEXT_H

#include <stdarg.h>

#include "base/compiler.h"
#include "base/screen.h"

/* A pipe takes this much in one piece, so short reports of several processes do not interleave. */
enum { TEXT_BUFFER_SIZE = 4096 };

typedef void (*text_delivery)(void *destination, const char *bytes, size_t size);

struct text {
  text_delivery deliver;
  void *destination;
  struct screen screen; /* that tables must fit */
  size_t used;
  bool has_json_tables; /* the reader is the web page, which lays tables out itself */
  char buffer[TEXT_BUFFER_SIZE];
};

void text_bytes(struct text *out, const char *bytes, size_t size);
void text_string(struct text *out, const char *string);
void text_spaces(struct text *out, size_t count);
void text_flush(struct text *out);

/* Writes a string from the program so that it cannot disturb a terminal: control characters and
 * bytes that are not UTF-8 are escaped. */
void text_escaped(struct text *out, const char *string);

/* The columns that text_escaped takes on a terminal. */
size_t text_escaped_width(const char *string);

/* Knows %s, which it escapes, %d, %lu and %%. */
PRINTF_LIKE(2, 3) void text_format(struct text *out, const char *format, ...);
PRINTF_LIKE(2, 0) void text_format_list(struct text *out, const char *format, va_list arguments);

/* A figure as text, returned by value so that it needs no buffer. */
struct spelling {
  char text[32];
};
struct spelling spell_integer(uint64_t value);
struct spelling spell_hex_byte(unsigned char byte);

/* Writes `value / 10^decimals`, with that many decimals, and then `unit`. */
struct spelling spell_decimal(uint64_t value, unsigned decimals, const char *unit);

#endif
