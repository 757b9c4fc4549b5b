/* Threads record while others take snapshots, reset and switch. Most of the checking is TSan's. */
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "prof/abi.h"
#include "prof/prof.h"
#include "record/control.h"
#include "record/threads.h"
#include "snapshot/snapshot.h"
#include "unit.h"

enum { THREADS = 4, WAVES = 40, CALLS = 400 };

static struct prof_abi_site site = {.label = "call", .file = __FILE__};
static _Atomic prof_span passed_span;
static atomic_bool is_done;

static void *record(void *unused) {
  for (int i = 0; i < CALLS; i++) {
    char label[32];
    snprintf(label, sizeof label, "label %d", i);
    uint64_t token = prof_abi_begin(&site, __builtin_frame_address(0));
    prof_begin(label);
    prof_span_end(atomic_exchange(&passed_span, prof_span_begin("span")));
    if (token) prof_abi_end(token);
    prof_end(label);
  }
  return unused;
}

static uint64_t count_of(const char *label) {
  struct scratch scratch = {0};
  struct profile profile = {0};
  uint64_t count = 0;
  if (!snapshot_take(&profile, SNAPSHOT_WITH_THREADS, &scratch)) return UINT64_MAX;
  for (size_t i = 0; i < profile.range_count; i++)
    if (strcmp(profile.ranges[i].label, label) == 0) count = profile.ranges[i].count;
  scratch_free(&scratch);
  return count;
}

static void *watch(void *has_fallen) {
  for (uint64_t last = 0; !is_done;) {
    uint64_t count = count_of("call");
    *(bool *)has_fallen |= count < last;
    last = count;
  }
  return NULL;
}

static void do_nothing(void *context) { (void)context; }

static void *meddle(void *unused) {
  for (int round = 0; !is_done; round++) {
    (round % 3 ? prof_enable : prof_disable)();
    prof_set_sync(round % 2 ? do_nothing : NULL, NULL);
    prof_reset();
    count_of("call");
  }
  prof_enable();
  return unused;
}

static void record_beside(void *(*other)(void *), void *argument) {
  pthread_t beside, threads[THREADS];
  prof_reset();
  is_done = false;
  assert_int_equal(pthread_create(&beside, NULL, other, argument), 0);
  for (int wave = 0; wave < WAVES; wave++) {
    for (int i = 0; i < THREADS; i++)
      assert_int_equal(pthread_create(&threads[i], NULL, record, NULL), 0);
    for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
  }
  is_done = true;
  pthread_join(beside, NULL);
}

TEST(counts_are_exact_under_snapshots) {
  bool has_fallen = false;
  record_beside(watch, &has_fallen);
  assert_false(has_fallen);
  assert_int_equal(count_of("call"), WAVES * THREADS * CALLS);
  assert_int_equal(count_of("span"), WAVES * THREADS * CALLS);
  assert_int_equal(count_of("label 7"), WAVES * THREADS);
}

TEST(recording_is_exact_again_after_resets_and_switches) {
  record_beside(meddle, NULL);
  prof_reset();
  record(NULL);
  assert_int_equal(count_of("call"), CALLS);
  assert_int_equal(count_of("label 7"), 1);
}

static void *end_call(void *token) {
  prof_abi_end(*(uint64_t *)token);
  return NULL;
}

TEST(a_call_may_end_on_another_thread) {
  prof_reset();
  pthread_t thread;
  uint64_t token = prof_abi_begin(&site, __builtin_frame_address(0));
  assert_int_equal(pthread_create(&thread, NULL, end_call, &token), 0);
  record(NULL);
  pthread_join(thread, NULL);
  assert_ptr_equal(this_thread->top, this_thread->bottom);
}

struct waiter {
  void (*act)(void);
  atomic_bool has_acted;
  long sleeps;
};

static void *count_sleeps(void *argument) {
  struct waiter *waiter = argument;
  waiter->act();
  waiter->has_acted = true;
  struct rusage usage;
  getrusage(RUSAGE_THREAD, &usage);
  waiter->sleeps = usage.ru_nvcsw;
  return NULL;
}

static void assert_sleeps_through_pause(void (*act)(void)) {
  struct waiter waiter = {.act = act};
  struct pause pause;
  pthread_t thread;
  control_pause(&pause);
  int error = pthread_create(&thread, NULL, count_sleeps, &waiter);
  usleep(200 * 1000);
  bool has_acted_early = waiter.has_acted;
  control_resume(&pause);
  assert_int_equal(error, 0);
  pthread_join(thread, NULL);
  assert_false(has_acted_early);
  assert_in_range(waiter.sleeps, 0, 50);
}

static void record_one(void) { PROF_SCOPE("one"); }
static void take_snapshot(void) { count_of("one"); }

TEST(recording_does_not_poll_during_a_pause) { assert_sleeps_through_pause(record_one); }
TEST(a_second_pause_does_not_poll) { assert_sleeps_through_pause(take_snapshot); }

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(counts_are_exact_under_snapshots),
      cmocka_unit_test(recording_is_exact_again_after_resets_and_switches),
      cmocka_unit_test(a_call_may_end_on_another_thread),
      cmocka_unit_test(recording_does_not_poll_during_a_pause),
      cmocka_unit_test(a_second_pause_does_not_poll),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
