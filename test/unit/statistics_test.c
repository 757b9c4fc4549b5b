/* Known durations go in on a fake clock, and come out through prof_query. */
#include <errno.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "base/sort.h"
#include "fake_clock.h"
#include "prof/abi.h"
#include "prof/prof.h"
#include "unit.h"

static struct prof_abi_site sites[] = {{.label = "a", .file = ""}, {.label = "b", .file = ""}};

static void call(int site, uint64_t duration) {
  uint64_t token = prof_abi_begin(&sites[site], __builtin_frame_address(0));
  fake_now += duration;
  prof_abi_end(token);
  fake_now++;
}

static struct prof_stats query(const char *label) {
  struct prof_stats stats = {.size = sizeof stats};
  assert_int_equal(prof_query(label, &stats), 0);
  return stats;
}

static void assert_figures(struct prof_distribution actual, struct prof_distribution expected) {
  assert_memory_equal(&actual, &expected, sizeof actual);
}

static void *call_on_thread(void *duration) {
  call(0, (uintptr_t)duration);
  return NULL;
}

TEST(a_few_calls_are_exact_across_threads) {
  static const uintptr_t durations[] = {4001, 2001, 9001, 4001, 5001, 7001, 4001, 5001};
  prof_reset();
  for (size_t i = 0; i < LENGTH_OF(durations); i++) {
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, call_on_thread, (void *)durations[i]), 0);
    pthread_join(thread, NULL);
  }
  call(1, 14001);
  assert_figures(query("a").time_ns,
                 (struct prof_distribution){5001, 2001, 9001, 4501, 8301, 8861, 2138, 4001, 5001});
  assert_figures(query("b").time_ns, (struct prof_distribution){14001, 14001, 14001, 14001, 14001,
                                                                14001, 0, 14001, 14001});
  assert_figures(query(NULL).time_ns, (struct prof_distribution){6001, 2001, 14001, 5001, 12001,
                                                                 13601, 3606, 4001, 14001});
  assert_int_equal(query(NULL).count, 9);
}

static int ascending(const void *a, const void *b) {
  return compare_u64(*(const uint64_t *)a, *(const uint64_t *)b);
}

static void assert_near(uint64_t actual, double exact, double share) {
  assert_true(fabs((double)actual - exact) <= share * exact + 1);
}

TEST(percentiles_of_many_calls_are_within_one_percent_at_any_scale) {
  static uint64_t durations[5001];
  const size_t count = LENGTH_OF(durations);
  srand48(1);
  for (int round = 0; round < 80; round++) {
    double sum = 0, squares = 0;
    prof_reset();
    for (size_t i = 0; i < count; i++) {
      call(0, durations[i] = (uint64_t)exp2(round / 2.0 + 6 * drand48()));
      sum += (double)durations[i];
    }
    for (size_t i = 0; i < count; i++)
      squares += pow((double)durations[i] - sum / (double)count, 2);
    qsort(durations, count, sizeof *durations, ascending);
    struct prof_distribution time = query("a").time_ns;
    assert_near(time.median, (double)durations[2500], 0.01);
    assert_near(time.p95, (double)durations[4750], 0.01);
    assert_near(time.p99, (double)durations[4950], 0.01);
    assert_near(time.std, sqrt(squares / (double)(count - 1)), 1e-9);
    assert_int_equal(time.max, durations[count - 1]);
  }
}

static void append_label(const char *label, const struct prof_stats *stats, void *labels) {
  for (uint64_t i = 0; i < stats->count; i++) strncat(labels, label, 1);
}

TEST(queries_list_labels_and_respect_the_size_of_the_struct) {
  char labels[8] = "";
  prof_reset();
  call(1, 5);
  call(0, 5);
  call(1, 5);
  assert_int_equal(prof_query_all(append_label, labels), 0);
  assert_string_equal(labels, "bba");

  struct prof_stats stats = {.size = offsetof(struct prof_stats, self_ns), .self_ns = 77};
  assert_int_equal(prof_query("b", &stats), 0);
  assert_true(stats.total_ns == 10 && stats.self_ns == 77);
  assert_int_equal(prof_query("absent", &stats), ENOENT);
  assert_int_equal(stats.count, 0);
  assert_int_equal(prof_query("b", &(struct prof_stats){0}), EINVAL);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_few_calls_are_exact_across_threads),
      cmocka_unit_test(percentiles_of_many_calls_are_within_one_percent_at_any_scale),
      cmocka_unit_test(queries_list_labels_and_respect_the_size_of_the_struct),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
