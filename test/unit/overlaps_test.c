/* Counts and allocates under hundreds of markers that end in any order, and compares each label's
 * figures with a model that visits every open marker. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "fake_clock.h"
#include "features/work/work.h"
#include "prof/prof.h"
#include "snapshot/snapshot.h"
#include "unit.h"

enum { SEEDS = 12, STEPS = 2500, LABELS = 200, IDLE_THREADS = 40 };

static struct model {
  struct marker {
    int label;
    int64_t start, peak;
  } open[STEPS];
  int open_count;
  uint64_t counted[LABELS], allocated[LABELS], busy[LABELS], sum_of_peaks[LABELS];
} model;
static int64_t level;

static int pick(int choices) { return (int)(lrand48() % choices); }

static const char *name(int label) {
  static _Thread_local char text[16];
  snprintf(text, sizeof text, "%d", label);
  return text;
}

static void begin(int label) {
  model.open[model.open_count++] = (struct marker){label, level, level};
  prof_begin(name(label));
}

/* Ends the latest marker that has the label of the one at `place`. */
static void end(int place) {
  int label = model.open[place].label;
  for (place = model.open_count - 1; model.open[place].label != label;) place--;
  model.sum_of_peaks[label] += model.open[place].peak - model.open[place].start;
  for (model.open_count--; place < model.open_count; place++)
    model.open[place] = model.open[place + 1];
  prof_end(name(label));
}

static void do_work(void) {
  int items = 1 + pick(9), bytes = 1 + pick(1000), freed = pick(1000);
  prof_count("items", items);
  prof_allocated(PROF_MEMORY_HOST, bytes);
  prof_freed(PROF_MEMORY_HOST, freed);
  struct work_origin origin = work_origin_here();
  work_add_busy_time(&origin, 0, fake_now, fake_now + 1);
  bool is_open[LABELS] = {0};
  for (struct marker *marker = model.open; marker < model.open + model.open_count; marker++) {
    if (marker->peak < level + bytes) marker->peak = level + bytes;
    if (is_open[marker->label]) continue;
    is_open[marker->label] = true;
    model.counted[marker->label] += items;
    model.allocated[marker->label] += bytes;
    model.busy[marker->label]++;
  }
  level += bytes - freed;
}

static void check(void) {
  struct scratch scratch = {0};
  struct profile profile = {0};
  assert_true(snapshot_take(&profile, SNAPSHOT_MERGED, &scratch));
  assert_true(profile.range_count);
  for (const struct profile_range *range = profile.ranges;
       range < profile.ranges + profile.range_count; range++) {
    long label = strtol(range->label, NULL, 10);
    uint64_t peaks = model.sum_of_peaks[label];
    for (int i = 0; i < model.open_count; i++)
      if (model.open[i].label == label) peaks += model.open[i].peak - model.open[i].start;
    assert_int_equal(amount_in(range->counted, 0), model.counted[label]);
    assert_int_equal(range->work[WORK_HOST_ALLOCATED], model.allocated[label]);
    assert_int_equal(range->work[WORK_DEVICE], model.busy[label]);
    assert_int_equal(range->peak[MEMORY_HOST].sum, peaks);
  }
  scratch_free(&scratch);
}

/* The stack grows for a third of the steps. Then markers end at its top, its bottom or anywhere. */
static void step(int number, int way) {
  int choice = pick(100);
  if (choice < 30)
    do_work();
  else if (!model.open_count || choice < (number < STEPS / 3 ? 90 : 58))
    begin(pick(LABELS));
  else
    end((int[]){0, model.open_count - 1, pick(model.open_count)}[pick(4) ? way : pick(3)]);
  fake_now += 2;
}

TEST(each_label_gets_what_was_done_while_it_was_open) {
  for (int seed = 1; seed <= SEEDS; seed++) {
    srand48(seed);
    for (int number = 1; number <= STEPS; number++) {
      step(number, seed % 3);
      if (number % 500 == 0) check();
    }
    while (model.open_count) end(0);
    check();
    prof_reset();
    model = (struct model){0};
  }
}

static pthread_barrier_t has_begun, may_end;

static void *wait_in_range(void *label) {
  prof_begin(name(*(int *)label));
  pthread_barrier_wait(&has_begun);
  pthread_barrier_wait(&may_end);
  prof_end(name(*(int *)label));
  return NULL;
}

/* Each spike is lower than the one before, so a thread's peak is that of the first spike after its
 * begin. Earlier ones must not reach it, and later threads must not take its own. */
TEST(an_idle_thread_has_the_peak_since_its_own_begin) {
  pthread_t threads[IDLE_THREADS];
  int labels[IDLE_THREADS];
  pthread_barrier_init(&has_begun, NULL, 2);
  pthread_barrier_init(&may_end, NULL, IDLE_THREADS + 1);
  for (int i = 0; i < IDLE_THREADS; i++) {
    labels[i] = i;
    assert_int_equal(pthread_create(&threads[i], NULL, wait_in_range, &labels[i]), 0);
    pthread_barrier_wait(&has_begun);
    model.sum_of_peaks[i] = 1000 - i;
    prof_allocated(PROF_MEMORY_HOST, 1000 - i);
    prof_freed(PROF_MEMORY_HOST, 1000 - i);
  }
  check();
  pthread_barrier_wait(&may_end);
  for (int i = 0; i < IDLE_THREADS; i++) pthread_join(threads[i], NULL);
  check();
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(each_label_gets_what_was_done_while_it_was_open),
      cmocka_unit_test(an_idle_thread_has_the_peak_since_its_own_begin)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
