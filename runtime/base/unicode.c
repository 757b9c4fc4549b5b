#include "base/unicode.h"

struct width_run {
  uint32_t first, last;
  uint8_t width;
};

/* In order; every character that is not listed takes one column. */
static const struct width_run width_runs[] = {
#include "base/unicode_widths.inc"
};

size_t utf8_decode(const char *string, uint32_t *code_point) {
  static const uint32_t least_for_size[] = {0, 0, 0x80, 0x800, 0x10000};
  const unsigned char *bytes = (const unsigned char *)string;
  *code_point = bytes[0];
  if (bytes[0] < 0x80) return 1;
  if (bytes[0] < 0xc0 || bytes[0] >= 0xf8) return 0;

  size_t size = bytes[0] < 0xe0 ? 2 : bytes[0] < 0xf0 ? 3 : 4;
  uint32_t value = bytes[0] & (0x7fu >> size);
  for (size_t i = 1; i < size; i++) {
    if ((bytes[i] & 0xc0) != 0x80) return 0;
    value = value << 6 | (bytes[i] & 0x3f);
  }
  bool is_surrogate = value >= 0xd800 && value <= 0xdfff;
  if (value < least_for_size[size] || value > 0x10ffff || is_surrogate) return 0;
  *code_point = value;
  return size;
}

bool unicode_is_control(uint32_t code_point) {
  bool breaks_or_reorders_lines = (code_point >= 0x2028 && code_point <= 0x202e) ||
                                  (code_point >= 0x2066 && code_point <= 0x2069);
  return code_point < 0x20 || (code_point >= 0x7f && code_point < 0xa0) || breaks_or_reorders_lines;
}

unsigned unicode_width(uint32_t code_point) {
  if (code_point < width_runs[0].first) return 1;
  size_t low = 0, high = LENGTH_OF(width_runs);
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (code_point < width_runs[middle].first)
      high = middle;
    else if (code_point > width_runs[middle].last)
      low = middle + 1;
    else
      return width_runs[middle].width;
  }
  return 1;
}
