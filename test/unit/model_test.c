/* Drives the runtime with seeded random sequences on a fake clock, and compares every statistic
 * with a model that works a tick at a time from the documented rules. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/sort.h"
#include "fake_clock.h"
#include "prof/abi.h"
#include "prof/prof.h"
#include "record/control.h"
#include "snapshot/snapshot.h"
#include "unit.h"

enum {
  SEEDS = 3000,
  STEPS = 300,
  LABELS = 4,
  NO_CALLER = LABELS,
  FRAME_SIZE = 64,
  MOST_MOVED_MARKERS = 16
};
enum kind { CALL, MARKER, SPAN };

static const char *const names[LABELS] = {"a", "b", "c", "d"};
static struct prof_abi_site call_sites[LABELS], marker_sites[LABELS][2];

struct model_range {
  enum kind kind;
  int label;
  bool is_open, is_recorded;
  uint64_t start, end, handle;
};

/* Every range that the sequence has begun, in order. */
static struct {
  struct model_range ranges[STEPS];
  int count, call_depth;
  bool is_on;
  bool has_stale_paths; /* too many ranges have outlived the one around them to be moved up */
  uint64_t total[LABELS], self[LABELS], on_stack[LABELS]; /* the last is without spans */
  uint64_t calls[LABELS + 1][LABELS];                     /* by caller and callee */
} model;

static int pick(int choices) { return (int)(lrand48() % choices); }

static void pass_time(uint64_t ticks) {
  bool is_covered[LABELS] = {0};
  int innermost = -1;
  for (const struct model_range *range = model.ranges; range < model.ranges + model.count;
       range++) {
    if (!range->is_open || !range->is_recorded) continue;
    if (range->kind == SPAN || !is_covered[range->label]) model.total[range->label] += ticks;
    if (range->kind == SPAN) continue;
    if (!is_covered[range->label]) model.on_stack[range->label] += ticks;
    is_covered[range->label] = true;
    innermost = range->label;
  }
  if (innermost >= 0) model.self[innermost] += ticks;
  fake_now += ticks;
}

static void mark(int label, bool is_end) {
  struct prof_abi_site *site = &marker_sites[label][is_end];
  if (pick(2))
    (is_end ? prof_end : prof_begin)(names[label]);
  else if (site->idle_gate != control_gate)
    prof_abi_marker(site);
}

static bool is_on_stack(const struct model_range *range) {
  return range->is_open && range->is_recorded && range->kind != SPAN;
}

static void begin(enum kind kind, int label, const char *stack) {
  int caller = NO_CALLER;
  for (int i = 0; i < model.count; i++)
    if (is_on_stack(&model.ranges[i])) caller = model.ranges[i].label;
  model.calls[caller][label] += model.is_on && kind != SPAN;
  struct model_range *range = &model.ranges[model.count++];
  *range = (struct model_range){kind, label, true, model.is_on, fake_now, 0, 0};
  if (kind == MARKER) mark(label, false);
  if (kind == SPAN) range->handle = prof_span_begin(names[label]);
  if (kind != CALL) return;
  const char *frame = stack - (ptrdiff_t)++model.call_depth * FRAME_SIZE;
  if (control_is_recording()) range->handle = prof_abi_begin(&call_sites[label], frame);
}

/* Calls end in order; a marker or a span ends the latest of its label. */
static bool end(enum kind kind, int label) {
  int inside = 0;
  for (struct model_range *range = model.ranges + model.count; range-- > model.ranges;
       inside += is_on_stack(range)) {
    if (!range->is_open || range->kind != kind || (kind != CALL && range->label != label)) continue;
    model.has_stale_paths |= is_on_stack(range) && inside > MOST_MOVED_MARKERS;
    range->is_open = false;
    range->end = fake_now;
    if (kind == MARKER) mark(label, true);
    if (kind == SPAN) prof_span_end(range->handle);
    if (kind == CALL && range->handle) prof_abi_end(range->handle);
    model.call_depth -= kind == CALL;
    return true;
  }
  return false;
}

static void reset(void) {
  prof_reset();
  for (int i = 0; i < model.count; i++) model.ranges[i].is_recorded = false;
  memset(model.total, 0, sizeof model.total);
  memset(model.self, 0, sizeof model.self);
  memset(model.on_stack, 0, sizeof model.on_stack);
  memset(model.calls, 0, sizeof model.calls);
  model.has_stale_paths = false;
}

static void set_switch(bool is_on) {
  (is_on ? prof_enable : prof_disable)();
  model.is_on = is_on;
}

static int ascending(const void *a, const void *b) {
  return compare_u64(*(const uint64_t *)a, *(const uint64_t *)b);
}

static uint64_t interpolated(const uint64_t *sorted, uint64_t count, uint64_t percent) {
  uint64_t below = (count - 1) * percent / 100, weight = (count - 1) * percent % 100;
  return weight ? (sorted[below] * (100 - weight) + sorted[below + 1] * weight + 50) / 100
                : sorted[below];
}

static void check_percentile(uint64_t actual, uint64_t exact, uint64_t count) {
  uint64_t slack = count <= 64 ? 0 : exact / 100 + 1;
  assert_in_range(actual + slack, exact, exact + 2 * slack);
}

static void check_spread(const struct distribution *actual, uint64_t *durations, uint64_t count) {
  double mean = (double)actual->sum / (double)count, squares = 0;
  for (uint64_t i = 0; i < count; i++) squares += pow((double)durations[i] - mean, 2);
  assert_true(fabs((double)actual->std - (count > 1 ? sqrt(squares / (double)(count - 1)) : 0)) <=
              1);
  qsort(durations, count, sizeof *durations, ascending);
  check_percentile(actual->median, interpolated(durations, count, 50), count);
  check_percentile(actual->p95, interpolated(durations, count, 95), count);
  check_percentile(actual->p99, interpolated(durations, count, 99), count);
}

static void check_range(const struct profile_range *actual, int label) {
  uint64_t count = 0, open = 0, sum = 0, min = UINT64_MAX, max = 0, durations[STEPS];
  for (const struct model_range *range = model.ranges; range < model.ranges + model.count;
       range++) {
    if (!range->is_recorded || range->label != label) continue;
    uint64_t duration = (range->is_open ? fake_now : range->end) - range->start;
    durations[count++] = duration;
    open += range->is_open;
    sum += duration;
    min = min_u64(min, duration);
    max = max_u64(max, duration);
  }
  assert_string_equal(actual->label, names[label]);
  assert_int_equal(actual->count, count);
  assert_int_equal(actual->open_count, open);
  assert_int_equal(actual->abandoned_count, 0);
  assert_int_equal(actual->total_ns, model.total[label]);
  assert_int_equal(actual->self_ns, model.self[label]);
  assert_int_equal(actual->time.mean, (sum + count / 2) / max_u64(count, 1));
  assert_int_equal(actual->time.min, min);
  assert_int_equal(actual->time.max, max);
  assert_int_equal(actual->time.sum, sum);
  check_spread(&actual->time, durations, count);
}

static int label_at(const struct profile *profile, uint32_t node) {
  return node == PROFILE_NO_PARENT ? NO_CALLER
                                   : profile->ranges[profile->nodes[node].range].label[0] - 'a';
}

static void check_tree(const struct profile *profile) {
  uint64_t held[LABELS] = {0}, calls[LABELS + 1][LABELS] = {0};
  for (uint32_t index = 0; index < profile->node_count; index++) {
    const struct profile_node *node = &profile->nodes[index];
    uint64_t total = node->self_ns;
    for (size_t i = 0; i < profile->node_count; i++)
      if (profile->nodes[i].parent == index) total += profile->nodes[i].total_ns;
    assert_int_equal(node->total_ns, total);
    int label = label_at(profile, index);
    calls[label_at(profile, node->parent)][label] += node->count - node->self_calls;
    calls[label][label] += node->self_calls;
    uint32_t above = node->parent;
    while (above != PROFILE_NO_PARENT && label_at(profile, above) != label)
      above = profile->nodes[above].parent;
    if (above == PROFILE_NO_PARENT) held[label] += total;
  }
  if (model.has_stale_paths) return;
  assert_memory_equal(held, model.on_stack, sizeof held);
  assert_memory_equal(calls, model.calls, sizeof calls);
}

static void check(void) {
  struct scratch scratch = {0};
  struct profile profile = {0};
  assert_true(snapshot_take(&profile, SNAPSHOT_WITH_THREADS, &scratch));
  bool is_seen[LABELS] = {0};
  size_t row = 0;
  for (const struct model_range *range = model.ranges; range < model.ranges + model.count;
       range++) {
    if (!range->is_recorded || is_seen[range->label]) continue;
    is_seen[range->label] = true;
    assert_true(row < profile.range_count);
    check_range(&profile.ranges[row++], range->label);
  }
  assert_int_equal(profile.range_count, row);
  check_tree(&profile);
  scratch_free(&scratch);
}

static void step(const char *stack) {
  static const enum kind kinds[] = {CALL, CALL, MARKER, MARKER, SPAN};
  int choice = pick(100), label = pick(LABELS);
  enum kind kind = kinds[pick(LENGTH_OF(kinds))];
  if (choice < 42)
    begin(kind, label, stack);
  else if (choice < 90)
    end(kind, label);
  else if (choice < 96)
    set_switch(choice < 94);
  else if (choice < 97)
    reset();
  else
    check();
  pass_time(pick(20) ? pick(100) : pick(200000));
}

TEST(random_sequences_agree_with_the_model) {
  for (int label = 0; label < LABELS; label++) {
    call_sites[label] = (struct prof_abi_site){.label = names[label], .file = __FILE__};
    marker_sites[label][0] = marker_sites[label][1] = call_sites[label];
    marker_sites[label][1].flags = PROF_ABI_SITE_MARKER_END;
  }
  for (int seed = 1; seed <= SEEDS; seed++) {
    srand48(seed);
    model.count = 0;
    clock_is_counter = seed % 4 < 2; /* each kind of clock has its own copy of the fast path */
    reset();
    set_switch(seed % 2 == 0);
    for (int i = 0; i < STEPS; i++) step(__builtin_frame_address(0));
    check();
    for (int label = 0; label < LABELS; label++)
      while (end(CALL, label) || end(MARKER, label) || end(SPAN, label)) pass_time(1);
    check();
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(random_sequences_agree_with_the_model)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
