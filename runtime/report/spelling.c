#include "report/spelling.h"

#include <string.h>

enum { FIRST_WITH_FIVE_DIGITS = 10000, DIGITS_PER_UNIT = 3 };

struct spelling spell_duration(uint64_t nanoseconds) {
  static const char *const units[] = {"ns", "us", "ms", "s"};

  /* Round first, since that can carry into the next unit. The value is digits * 10^exponent. */
  uint64_t digits = nanoseconds;
  int exponent = 0;
  for (uint64_t step = 10; digits >= FIRST_WITH_FIVE_DIGITS; step *= 10, exponent++)
    digits = divide_rounding(nanoseconds, step);

  int unit = digits < 1000 ? 0 : exponent / DIGITS_PER_UNIT + 1;
  if (unit >= (int)LENGTH_OF(units)) unit = LENGTH_OF(units) - 1;
  int decimals = unit * DIGITS_PER_UNIT - exponent;
  if (unit == 0) return spell_decimal(digits * 10, 1, units[unit]);

  for (; decimals < 0; decimals++) digits *= 10;
  for (; decimals > 1 && digits % 10 == 0; decimals--) digits /= 10;
  return spell_decimal(digits, (unsigned)decimals, units[unit]);
}

const char *const time_unit_names[] = {"auto", "ns", "us", "ms", "s"};

struct spelling spell_duration_in(uint64_t nanoseconds, enum time_unit unit) {
  if (unit == UNIT_AUTO) return spell_duration(nanoseconds);
  unsigned decimals = unit == UNIT_NS ? 0 : unit == UNIT_S ? 6 : 3;
  return spell_decimal(divide_rounding(nanoseconds, unit >= UNIT_MS ? 1000 : 1), decimals,
                       time_unit_names[unit]);
}

struct spelling spell_bytes(uint64_t bytes) {
  static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB"};
  unsigned unit = 0, decimals = DIGITS_PER_UNIT;
  while (unit + 1 < LENGTH_OF(units) && divide_rounding(bytes, UINT64_C(1) << 10 * unit) >= 1024)
    unit++;
  uint64_t scale = 1000, digits;
  while ((digits = divide_rounding((uint128)bytes * scale, UINT64_C(1) << 10 * unit)) >=
             FIRST_WITH_FIVE_DIGITS &&
         decimals) {
    scale /= 10;
    decimals--;
  }
  for (; decimals && digits % 10 == 0; decimals--) digits /= 10;
  return spell_decimal(digits, decimals, units[unit]);
}

struct spelling spell_share(uint64_t part, uint64_t whole) {
  return whole ? spell_decimal(divide_rounding((uint128)part * 1000, whole), 1, "%")
               : spell_unknown();
}

static struct spelling spell_wide(int128 value, unsigned decimals) {
  char reversed[40];
  unsigned digits = 0;
  for (uint128 rest = value < 0 ? -(uint128)value : (uint128)value; rest || digits <= decimals;
       rest /= 10)
    reversed[digits++] = (char)('0' + rest % 10);
  struct spelling result = {"-"};
  if (digits + sizeof "-." > sizeof result.text) return spell_unknown();
  for (char *next = result.text + (value < 0); digits;) {
    if (digits == decimals) *next++ = '.';
    *next++ = reversed[--digits];
  }
  return result;
}

struct spelling spell_amount(int128 amount) { return spell_wide(amount, 0); }

struct spelling spell_ratio(int128 dividend, int128 divisor) {
  enum { MOST_DECIMALS = 12 };
  if (divisor <= 0) return spell_unknown();
  int sign = dividend < 0 ? -1 : 1;
  uint128 digits = (uint128)(sign * dividend) / (uint128)divisor;
  uint128 rest = (uint128)(sign * dividend) % (uint128)divisor;
  unsigned decimals = 0;
  for (; rest && digits < FIRST_WITH_FIVE_DIGITS / 10 && decimals < MOST_DECIMALS; decimals++) {
    digits = digits * 10 + rest * 10 / (uint128)divisor;
    rest = rest * 10 % (uint128)divisor;
  }
  digits += 2 * rest >= (uint128)divisor;
  for (; decimals && digits % 10 == 0; decimals--) digits /= 10;
  return spell_wide(sign * (int128)digits, decimals);
}

struct spelling spell_as_estimate(struct spelling figure) {
  struct spelling marked = {"~"};
  for (size_t i = 0; i + 2 < sizeof marked.text; i++) marked.text[i + 1] = figure.text[i];
  return marked;
}

struct spelling spell_as_lower_bound(struct spelling figure, uint64_t amount) {
  if (!amount) return spell_unknown();
  figure.text[strlen(figure.text)] = '+';
  return figure;
}

struct spelling spell_bandwidth(uint64_t bytes, uint64_t nanoseconds) {
  if (!nanoseconds) return spell_unknown();
  bool is_slow = bytes < nanoseconds;
  uint64_t digits = divide_rounding((uint128)bytes * (is_slow ? 1000 : 10), nanoseconds);
  return spell_decimal(digits, is_slow ? 3 : 1, "GB/s");
}
