/* Adaptive timing on a fake clock, where the true totals are known. */
#include <stdlib.h>
#include <string.h>

#include "fake_clock.h"
#include "prof/abi.h"
#include "prof/prof.h"
#include "snapshot/snapshot.h"
#include "unit.h"

enum { FRAME_SIZE = 64, MOST_LABELS = 64 };

static struct prof_abi_link calls;
static const char *frame;
static struct scratch scratch;
static struct profile profile;

/* The truth, kept beside the runtime. */
static struct truth {
  struct prof_abi_site site, markers[2];
  uint64_t count, total, depth, start;
} truths[MOST_LABELS];
static size_t label_count;

static struct truth *new_label(const char *label) {
  struct truth *truth = &truths[label_count++];
  truth->site = truth->markers[0] = truth->markers[1] = (struct prof_abi_site){.label = label};
  truth->markers[1].flags = PROF_ABI_SITE_MARKER_END;
  return truth;
}

static void note_begin(struct truth *truth) {
  truth->count++;
  if (!truth->depth++) truth->start = fake_now;
}

static void note_end(struct truth *truth) {
  if (!--truth->depth) truth->total += fake_now - truth->start;
}

static uint64_t begin(struct truth *truth) {
  note_begin(truth);
  return calls.begin(&truth->site, frame -= FRAME_SIZE);
}

static void end(struct truth *truth, uint64_t token) {
  note_end(truth);
  frame += FRAME_SIZE;
  calls.end(token);
}

/* Of the innermost call. */
static bool is_timed(void) { return this_thread->top->start <= fake_now; }

static void mark(struct truth *truth, bool is_end) {
  (is_end ? note_end : note_begin)(truth);
  calls.marker(&truth->markers[is_end]);
}

static void call(struct truth *truth, uint64_t duration) {
  uint64_t token = begin(truth);
  fake_now += duration;
  end(truth, token);
}

static const struct profile_range *range_of(const char *label) {
  scratch_free(&scratch);
  profile = (struct profile){0};
  assert_true(snapshot_take(&profile, SNAPSHOT_WITH_THREADS, &scratch));
  const struct profile_range *range = profile.ranges;
  while (strcmp(range->label, label) != 0)
    assert_true(++range < profile.ranges + profile.range_count);
  return range;
}

enum expectation { EXACT, MOSTLY_UNTIMED, EITHER };

static const struct profile_range *expect(const struct truth *truth, enum expectation expectation) {
  const struct profile_range *range = range_of(truth->site.label);
  uint64_t slack = expectation == EXACT ? 0 : truth->total / 10;
  assert_int_equal(range->count, truth->count);
  assert_in_range(range->total_ns, truth->total - slack, truth->total + slack);
  if (expectation == EXACT) assert_int_equal(range->untimed_count, 0);
  if (expectation == MOSTLY_UNTIMED) assert_true(range->untimed_count > range->count / 2);
  uint64_t in_tree = 0;
  for (size_t i = 0; i < profile.node_count; i++) {
    assert_true(profile.nodes[i].self_ns <= fake_now);
    if (&profile.ranges[profile.nodes[i].range] == range) in_tree += profile.nodes[i].count;
  }
  assert_int_equal(in_tree, truth->count);
  return range;
}

TEST(only_tiny_and_hot_ranges_are_sampled) {
  struct truth *outer = new_label("outer"), *hot = new_label("hot"), *slow = new_label("slow"),
               *rare = new_label("rare");
  uint64_t token = begin(outer);
  for (int i = 0; i < 400000; i++) {
    call(hot, 100 + lrand48() % 200);
    if (i % 40 == 0) call(slow, 5000);
    if (i % 400 == 0) call(rare, 50);
    fake_now += 100;
  }
  end(outer, token);
  expect(slow, EXACT);
  expect(rare, EXACT);
  assert_in_range(expect(hot, MOSTLY_UNTIMED)->time.median, 190, 210);
  assert_in_range(expect(outer, EXACT)->self_ns, 36000000, 44000000);
}

TEST(no_period_fools_the_sampling) {
  static const char *const labels[] = {"2", "3", "16", "64", "100", "256", "1024", "4096"};
  for (size_t each = 0; each < LENGTH_OF(labels); each++) {
    struct truth *truth = new_label(labels[each]);
    uint64_t period = strtoul(labels[each], NULL, 10);
    /* One call of each period takes as long as all the others. */
    for (uint64_t i = 1; i <= 400000; i++) call(truth, i % period ? 200 : 200 * period);
    expect(truth, period <= 3 ? MOSTLY_UNTIMED : EITHER);
  }
}

TEST(a_change_of_pace_is_followed_and_an_interrupt_is_not_multiplied) {
  struct truth *changing = new_label("changing"), *interrupted = new_label("interrupted");
  for (int i = 0; i < 300000; i++) call(changing, i < 200000 ? 200 : 900);
  expect(changing, MOSTLY_UNTIMED);
  for (int i = 0; i < 1000000; i++) {
    uint64_t token = begin(interrupted);
    static bool has_struck;
    bool strikes = i > 900000 && is_timed() && !has_struck;
    has_struck |= strikes;
    fake_now += strikes ? 4000000 : 200;
    end(interrupted, token);
  }
  expect(interrupted, MOSTLY_UNTIMED);
}

static void recurse(struct truth *this, struct truth *other, int depth) {
  uint64_t token = begin(this);
  fake_now += 60;
  if (depth) recurse(other, this, depth - 1);
  end(this, token);
}

TEST(recursion_adds_to_the_total_once) {
  struct truth *even = new_label("even"), *odd = new_label("odd");
  for (int i = 0; i < 200000; i++) recurse(even, odd, (int)(lrand48() % 6));
  expect(even, MOSTLY_UNTIMED);
  expect(odd, MOSTLY_UNTIMED);
  struct truth *deep = new_label("deep");
  for (int i = 0; i < 2000; i++) recurse(deep, deep, 200);
  assert_int_equal(expect(deep, MOSTLY_UNTIMED)->total_ns, deep->total);
}

TEST(a_long_call_shows_in_its_untimed_callers) {
  struct truth *allocate = new_label("allocate"), *collect = new_label("collect");
  for (int i = 1; i <= 400000; i++) {
    uint64_t token = begin(allocate);
    fake_now += 50;
    prof_count("bytes", 2);
    if (i % 100000 == 0) call(collect, 30000000);
    end(allocate, token);
  }
  expect(collect, EXACT);
  const struct profile_range *range = expect(allocate, MOSTLY_UNTIMED);
  assert_in_range(range->self_ns, 18000000, 22000000);
  assert_true(amount_in(range->counted, 0) == 800000);
}

TEST(markers_are_sampled_and_may_outlive_a_call) {
  struct truth *opener = new_label("opener"), *marker = new_label("marker"),
               *leaf = new_label("leaf"), *overlapping = new_label("overlapping");
  struct truth *nested = new_label("nested");
  for (int i = 0; i < 200000; i++) {
    uint64_t token = begin(opener);
    mark(marker, false);
    fake_now += 100;
    end(opener, token);
    mark(overlapping, false);
    mark(nested, false);
    call(leaf, 100);
    mark(nested, true);
    mark(marker, true);
    fake_now += 100;
    mark(overlapping, true);
  }
  expect(opener, EXACT);
  expect(marker, EXACT);
  expect(overlapping, EXACT);
  expect(nested, MOSTLY_UNTIMED);
  expect(leaf, MOSTLY_UNTIMED);
}

TEST(a_late_tag_takes_the_time_since_the_last_inner_range) {
  struct truth *plain = new_label("plain"), *inner = new_label("inner");
  uint64_t token = begin(plain);
  fake_now += 10;
  call(inner, 100);
  fake_now += 1000;
  prof_tag("x");
  prof_abi_end(token);
  assert_int_equal(range_of("plain [x]")->self_ns, 1000);
}

TEST(an_estimate_fits_in_its_caller) {
  struct truth *caller = new_label("caller"), *inflated = new_label("inflated");
  uint64_t outer = begin(caller);
  for (int i = 0; i < 400000; i++) {
    uint64_t token = begin(inflated);
    fake_now += is_timed() ? 20 : 5;
    end(inflated, token);
  }
  end(caller, outer);
  expect(inflated, MOSTLY_UNTIMED);
}

TEST(a_slow_call_site_of_a_tiny_label_stays_exact) {
  struct truth *big = new_label("big"), *copy = new_label("copy");
  for (int i = 1; i <= 400000; i++) {
    call(copy, 10);
    if (i % 10000) continue;
    uint64_t token = begin(big);
    call(copy, 1000000);
    end(big, token);
  }
  assert_int_equal(expect(big, EXACT)->self_ns, 0);
  expect(copy, EITHER);
}

TEST(counts_survive_tags_and_resets) {
  struct truth *tagged = new_label("tagged");
  for (int i = 0; i < 50000; i++) call(tagged, 10);
  uint64_t from_before = begin(tagged);
  prof_reset();
  end(tagged, from_before);
  for (int i = 0; i < 50000; i++) {
    uint64_t token = begin(tagged);
    fake_now += 10;
    if (i >= 40000) prof_tag("replaced");
    if (i >= 40000) prof_tag("late");
    end(tagged, token);
  }
  assert_int_equal(range_of("tagged")->count, 40000);
  assert_int_equal(range_of("tagged [late]")->count, 10000);
  assert_int_equal(profile.node_count, 2);
}

int main(void) {
  prof_abi_attach(&calls, PROF_ABI_VERSION, 0);
  frame = __builtin_frame_address(0);
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(only_tiny_and_hot_ranges_are_sampled),
      cmocka_unit_test(no_period_fools_the_sampling),
      cmocka_unit_test(a_change_of_pace_is_followed_and_an_interrupt_is_not_multiplied),
      cmocka_unit_test(recursion_adds_to_the_total_once),
      cmocka_unit_test(a_long_call_shows_in_its_untimed_callers),
      cmocka_unit_test(markers_are_sampled_and_may_outlive_a_call),
      cmocka_unit_test(a_late_tag_takes_the_time_since_the_last_inner_range),
      cmocka_unit_test(an_estimate_fits_in_its_caller),
      cmocka_unit_test(a_slow_call_site_of_a_tiny_label_stays_exact),
      cmocka_unit_test(counts_survive_tags_and_resets),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
