/* How figures are spelled and laid out. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/sort.h"
#include "features/work/busy_time.h"
#include "report/report.h"
#include "report/spelling.h"
#include "unit.h"

TEST(durations_match_the_golden_file) {
  FILE *golden = fopen(UNIT_FOLDER "/durations.tsv", "r");
  char line[64];
  int rows = 0;
  assert_non_null(golden);
  assert_non_null(fgets(line, sizeof line, golden));
  for (; fgets(line, sizeof line, golden); rows++) {
    uint64_t nanoseconds = strtoull(strtok(line, "\t"), NULL, 10);
    assert_string_equal(spell_duration(nanoseconds).text, strtok(NULL, "\n"));
  }
  fclose(golden);
  assert_int_equal(rows, 25);
}

TEST(durations_round_once_and_never_overflow) {
  assert_string_equal(spell_duration(9999).text, "9.999us");
  assert_string_equal(spell_duration(123449).text, "123.4us");
  assert_string_equal(spell_duration(999949999999).text, "999.9s");
  assert_string_equal(spell_duration(999950000000).text, "1000s");
  assert_string_equal(spell_duration(UINT64_MAX).text, "18450000000s");
}

TEST(sizes_have_four_significant_digits) {
  assert_string_equal(spell_bytes(0).text, "0B");
  assert_string_equal(spell_bytes(1023).text, "1023B");
  assert_string_equal(spell_bytes(1025).text, "1.001KiB");
  assert_string_equal(spell_bytes((1 << 20) - 1).text, "1MiB");
  assert_string_equal(spell_bytes(100 << 20).text, "100MiB");
  assert_string_equal(spell_bytes(UINT64_MAX).text, "16384PiB");
}

TEST(busy_time_is_the_union_of_intervals_in_any_order) {
  enum { TICKS = 5000 };
  static bool is_busy[2][TICKS];
  struct busy_time *busy = NULL;
  srand48(1);
  for (int i = 0; i < 2000; i++) {
    uint64_t start = (uint64_t)lrand48() % (TICKS - 10), end = start + (uint64_t)lrand48() % 10;
    uint64_t new_ticks = 0;
    for (uint64_t tick = start; tick < end; is_busy[i % 2][tick++] = true)
      new_ticks += !is_busy[i % 2][tick];
    assert_int_equal(busy_time_add(&busy, i % 2, (struct interval){start, end}), new_ticks);
  }
}

TEST(shares_have_one_decimal) {
  assert_string_equal(spell_share(2, 3).text, "66.7%");
  assert_string_equal(spell_share(UINT64_MAX, UINT64_MAX).text, "100.0%");
  assert_string_equal(spell_share(0, 0).text, "-");
}

TEST(the_mean_of_equal_durations_is_that_duration) {
  struct clock_rate rate = {.ticks = 2600, .nanoseconds = 1000};
  for (uint64_t ticks = 0; ticks < 100; ticks++)
    assert_int_equal(clock_mean_ns(rate, 2 * ticks, 2), clock_to_ns(rate, ticks));
}

static void append(void *string, const char *bytes, size_t size) { strncat(string, bytes, size); }

TEST(wide_counts_never_touch_their_neighbours) {
  char written[512] = "";
  struct profile_range range = {.label = "exactly 16 wide.", .count = 12345678901};
  struct scratch scratch = {0};
  assert_true(report_write(&(struct text){.deliver = append, .destination = written},
                           &(struct profile){.ranges = &range, .range_count = 1},
                           &(struct report_style){.parts = 1, .limit = REPORT_ALL_ROWS}, &scratch));
  scratch_free(&scratch);
  assert_string_equal(written,
                      "\nRanges:\n"
                      "Label                  Count     Total      Mean       Min       Max\n"
                      "exactly 16 wide. 12345678901         -         -         -         -\n");
}

TEST(malformed_utf8_is_escaped_byte_by_byte) {
  assert_int_equal(text_escaped_width("\xc0\xaf"), 8);          /* too long a form */
  assert_int_equal(text_escaped_width("\xed\xa0\x80"), 12);     /* a surrogate */
  assert_int_equal(text_escaped_width("\xf4\x90\x80\x80"), 16); /* past the last code point */
  assert_int_equal(text_escaped_width("\xe8\xa8"), 8);          /* cut short */
  assert_int_equal(text_escaped_width("\xf0\x9f\x9a\x80"), 2);
}

static int by_last_digit(uint32_t a, uint32_t b, const void *unused) {
  (void)unused;
  return compare_u64(a % 10, b % 10);
}

TEST(sorting_keeps_equal_items_in_order) {
  uint32_t items[100];
  for (uint32_t i = 0; i < 100; i++) items[i] = i * 37 % 100;
  sort_indices(items, 100, by_last_digit, NULL);
  for (uint32_t i = 0; i < 100; i++) assert_int_equal(items[i], i % 10 * 10 + i / 10);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(durations_match_the_golden_file),
      cmocka_unit_test(durations_round_once_and_never_overflow),
      cmocka_unit_test(sizes_have_four_significant_digits),
      cmocka_unit_test(busy_time_is_the_union_of_intervals_in_any_order),
      cmocka_unit_test(shares_have_one_decimal),
      cmocka_unit_test(the_mean_of_equal_durations_is_that_duration),
      cmocka_unit_test(wide_counts_never_touch_their_neighbours),
      cmocka_unit_test(malformed_utf8_is_escaped_byte_by_byte),
      cmocka_unit_test(sorting_keeps_equal_items_in_order),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
