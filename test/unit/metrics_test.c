/* Each rule of <prof/metrics.h>. Records are compared as the JSON Lines callback writes them. */
#include <fenv.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "prof/metrics.h"
#include "unit.h"

static prof_metrics *metrics;
static char path[64], line[4096];
static struct prof_record last;
static int deliveries, callback_result;

static int keep(const struct prof_record *record, void *context) {
  assert_ptr_equal(context, &last);
  last = *record;
  deliveries++;
  assert_int_equal(prof_metrics_to_json_lines(record, path), 0);
  FILE *file = fopen(path, "r");
  assert_non_null(file);
  assert_non_null(fgets(line, sizeof line, file));
  fclose(file);
  unlink(path);
  errno = EDOM;
  return callback_result;
}

static void expect_delivered(const char *expected) {
  char *start = strstr(line, "\"metrics\": ") + strlen("\"metrics\": ");
  start[strlen(start) - strlen("}\n")] = '\0';
  for (char *next = start; *next; next++)
    if (*next == '"') *next = '\'';
  assert_string_equal(start, expected);
}

static void exit_and_expect(const char *expected) {
  assert_int_equal(prof_metrics_exit(metrics, 0), 0);
  expect_delivered(expected);
}

static int set_up(void **unused) {
  (void)unused;
  snprintf(path, sizeof path, "metrics-%d.jsonl", (int)getpid());
  deliveries = callback_result = 0;
  return prof_metrics_enter(metrics = prof_metrics_new(keep, &last));
}

static int tear_down(void **unused) {
  (void)unused;
  prof_metrics_free(metrics);
  return 0;
}

#define RULE(name) static void name(__attribute__((unused)) void **state)
#define OK(call) assert_int_equal(call, 0)
#define FAILS(error, call) assert_int_equal(call, error)

RULE(only_the_outermost_exit_delivers) {
  OK(prof_metrics_increment(metrics, "n", prof_integer(2)));
  OK(prof_metrics_enter(metrics));
  OK(prof_metrics_increment(metrics, "n", prof_integer(3)));
  usleep(2000);
  OK(prof_metrics_exit(metrics, 1));
  assert_true(!deliveries && prof_metrics_in_progress(metrics));
  OK(prof_metrics_exit(metrics, 7));
  expect_delivered("{'n': 5}");
  assert_true(last.status == 7 && last.end_ns - last.start_ns >= 2000000);
  assert_in_range(last.start_ns / 1000000000, time(NULL) - 600, time(NULL) + 1);
  assert_false(prof_metrics_in_progress(metrics));
  OK(prof_metrics_enter(metrics));
  exit_and_expect("{}");
}

RULE(a_failing_callback_harms_nothing) {
  callback_result = 5;
  OK(prof_metrics_set(metrics, "a", prof_integer(1), 0));
  errno = 0;
  FAILS(ECANCELED, prof_metrics_exit(metrics, 0));
  assert_int_equal(errno, 0);
  assert_string_equal(prof_metrics_error(metrics, line, sizeof line), "the callback failed with 5");
  callback_result = 0;
  OK(prof_metrics_enter(metrics));
  exit_and_expect("{}");
}

RULE(increments_add_from_zero) {
  feclearexcept(FE_ALL_EXCEPT);
  OK(prof_metrics_increment(metrics, "time", prof_double(0.1)));
  OK(prof_metrics_increment(metrics, "time", prof_double(0.2)));
  OK(prof_metrics_increment(metrics, "n", prof_integer(INT64_MIN)));
  FAILS(ERANGE, prof_metrics_increment(metrics, "n", prof_integer(-1)));
  FAILS(EINVAL, prof_metrics_increment(metrics, "text", prof_string("a")));
  exit_and_expect("{'time': 0.30000000000000004, 'n': -9223372036854775808}");
  assert_int_equal(fetestexcept(FE_ALL_EXCEPT), 0);
}

RULE(set_names_both_writes) {
  char expected[1024], name[] = "a", text[] = "first";
  int first_line = __LINE__ + 1;
  OK(prof_metrics_set(metrics, name, prof_string(text), 0));
  FAILS(EEXIST, prof_metrics_set(metrics, "a", prof_string("second"), 0));
  snprintf(expected, sizeof expected, "%s:%d: \"a\" is already set, at %s:%d", __FILE__,
           first_line + 1, __FILE__, first_line);
  assert_string_equal(prof_metrics_error(metrics, line, sizeof line), expected);
  name[0] = text[0] = 'b';
  OK(prof_metrics_set(metrics, name, prof_string("short"), 0));
  OK(prof_metrics_set(metrics, name, prof_string("much, much longer"), 1));
  exit_and_expect("{'a': 'first', 'b': 'much, much longer'}");
}

RULE(update_sets_all_or_none) {
  struct prof_field fields[] = {
      {"a", prof_double(1)}, {"b", prof_integer(2)}, {"a", prof_double(1e300)}};
  FAILS(EEXIST, prof_metrics_update(metrics, fields, 3, 0));
  OK(prof_metrics_set(metrics, "b", prof_integer(9), 0));
  FAILS(EEXIST, prof_metrics_update(metrics, fields, 2, 0));
  exit_and_expect("{'b': 9}");
  OK(prof_metrics_enter(metrics));
  OK(prof_metrics_update(metrics, fields, 2, 0));
  OK(prof_metrics_update(metrics, fields + 1, 2, 1));
  exit_and_expect("{'a': 1e+300, 'b': 2}");
}

RULE(update_outer_needs_depth_one) {
  OK(prof_metrics_enter(metrics));
  OK(prof_metrics_update_outer(metrics, &(struct prof_field){"a", prof_double(1)}, 1, 0));
  OK(prof_metrics_exit(metrics, 0));
  OK(prof_metrics_update_outer(metrics, &(struct prof_field){"a", prof_double(2)}, 1, 0));
  exit_and_expect("{'a': 2.0}");
}

RULE(maps_and_sets_keep_one_of_each) {
  const struct prof_value values[] = {prof_integer(1),   prof_string("1"), prof_double(0),
                                      prof_double(-0.0), prof_double(NAN), prof_integer(1),
                                      prof_string("1")};
  for (size_t i = 0; i < sizeof values / sizeof *values; i++) {
    OK(prof_metrics_add_to_set(metrics, "set", values[i]));
    OK(prof_metrics_set_key_value(metrics, "map", i % 2 ? "odd" : "even", values[i]));
  }
  exit_and_expect("{'set': [1, '1', 0.0, null], 'map': {'even': '1', 'odd': 1}}");
}

RULE(top_n_keeps_the_largest_in_order) {
  char expected[1024] = "{'top': [", key[16];
  for (int i = 0; i < 100; i++) {
    snprintf(key, sizeof key, "k%d", i * 37 % 100);
    OK(prof_metrics_add_top_n(metrics, "top", key, prof_integer(i * 37 % 100), 0));
  }
  for (int value = 99; value >= 75; value--)
    snprintf(expected + strlen(expected), 32, "['k%d', %d]%s", value, value,
             value > 75 ? ", " : "]}");
  exit_and_expect(expected);
  OK(prof_metrics_enter(metrics));
  OK(prof_metrics_add_top_n(metrics, "one", "low", prof_double(-1), 1));
  OK(prof_metrics_add_top_n(metrics, "one", "high", prof_double(0.5), 9));
  OK(prof_metrics_add_top_n(metrics, "one", "tie", prof_double(0.5), 9));
  FAILS(EINVAL, prof_metrics_add_top_n(metrics, "one", "nan", prof_double(NAN), 1));
  FAILS(EINVAL, prof_metrics_add_top_n(metrics, "one", "integer", prof_integer(3), 1));
  exit_and_expect("{'one': [['high', 0.5]]}");
}

enum { WAYS_TO_WRITE = 6 };
static int write_in_way(int way, const char *name) {
  switch (way) {
  case 0:
    return prof_metrics_increment(metrics, name, prof_integer(1));
  case 1:
    return prof_metrics_update_outer(metrics, &(struct prof_field){name, prof_double(1)}, 1, 1);
  case 2:
    return prof_metrics_set(metrics, name, prof_string(""), 1);
  case 3:
    return prof_metrics_set_key_value(metrics, name, "key", prof_integer(1));
  case 4:
    return prof_metrics_add_to_set(metrics, name, prof_integer(1));
  default:
    return prof_metrics_add_top_n(metrics, name, "key", prof_integer(1), 0);
  }
}

RULE(kinds_do_not_mix) {
  for (int first = 0; first < WAYS_TO_WRITE; first++) {
    char name[] = {(char)('a' + first), 0};
    OK(write_in_way(first, name));
    for (int second = 0; second < WAYS_TO_WRITE; second++)
      FAILS(first == second ? 0 : EINVAL, write_in_way(second, name));
    FAILS(EINVAL, write_in_way(first, NULL));
  }
  FAILS(EINVAL, prof_metrics_set(metrics, "null", prof_string(NULL), 0));
  FAILS(EINVAL, prof_metrics_set_key_value(metrics, "d", NULL, prof_integer(1)));
  FAILS(EINVAL, prof_metrics_update(metrics, NULL, 1, 0));
  FAILS(EINVAL, prof_metrics_enter(NULL));
  exit_and_expect(
      "{'a': 2, 'b': 1.0, 'c': '', 'd': {'key': 1}, 'e': [1], 'f': [['key', 1], ['key', 1]]}");
}

RULE(outside_a_context_only_top_n_is_no_error) {
  OK(prof_metrics_exit(metrics, 0));
  FAILS(EPERM, prof_metrics_exit(metrics, 0));
  for (int way = 0; way < WAYS_TO_WRITE; way++)
    FAILS(way == WAYS_TO_WRITE - 1 ? 0 : EPERM, write_in_way(way, "a"));
  OK(prof_metrics_enter(metrics));
  exit_and_expect("{}");
}

RULE(a_runtime_context_needs_no_enter) {
  prof_runtime_metrics *runtime = prof_runtime_metrics_new(keep, &last);
  OK(prof_runtime_metrics_finish(runtime));
  assert_int_equal(deliveries, 0);
  struct timespec before;
  clock_gettime(CLOCK_REALTIME, &before);
  for (int i = 1; i <= 2; i++)
    OK(prof_runtime_metrics_increment(runtime, "n", prof_integer(i),
                                      &(struct prof_field){"id", prof_integer(i)}, 1));
  FAILS(EINVAL, prof_runtime_metrics_increment(runtime, "n", prof_integer(9),
                                               &(struct prof_field){"id", prof_string("")}, 1));
  assert_non_null(
      strstr(prof_runtime_metrics_error(runtime, line, sizeof line), "cannot take a string"));
  OK(prof_runtime_metrics_finish(runtime));
  expect_delivered("{'n': 3, 'id': 1}");
  assert_true(last.start_ns >= (uint64_t)before.tv_sec * 1000000000 + (uint64_t)before.tv_nsec);
  OK(prof_runtime_metrics_finish(runtime));
  assert_int_equal(deliveries, 1);
  prof_runtime_metrics_free(runtime);
}

static _Atomic int64_t delivered_sum;

static int add_up(const struct prof_record *record, void *unused) {
  (void)unused;
  if (record->metrics) delivered_sum += record->metrics->value.as.integer;
  return 0;
}

static void *serve_requests(void *shared) {
  for (int i = 0; i < 2000; i++) {
    prof_metrics_enter(shared);
    prof_metrics_increment(shared, "n", prof_integer(1));
    prof_metrics_add_top_n(shared, "top", "key", prof_integer(i), 0);
    prof_metrics_exit(shared, 0);
  }
  return NULL;
}

RULE(threads_may_share_a_context) {
  prof_metrics *shared = prof_metrics_new(add_up, NULL);
  pthread_t threads[4];
  for (int i = 0; i < 4; i++) OK(pthread_create(&threads[i], NULL, serve_requests, shared));
  for (int i = 0; i < 4; i++) pthread_join(threads[i], NULL);
  assert_int_equal(delivered_sum, 8000);
  prof_metrics_free(shared);
}

RULE(a_forked_child_starts_empty) {
  OK(prof_metrics_increment(metrics, "n", prof_integer(5)));
  int status;
  if (fork() == 0) _exit(prof_metrics_set(metrics, "n", prof_string("new"), 0));
  assert_true(wait(&status) > 0 && status == 0);
  exit_and_expect("{'n': 5}");
}

static long mapped_pages(void) {
  FILE *file = fopen("/proc/self/statm", "r");
  assert_non_null(file);
  assert_non_null(fgets(line, sizeof line, file));
  fclose(file);
  return strtol(line, NULL, 10);
}

/* The memory is mapped, so LeakSanitizer alone would not miss it. */
RULE(memory_is_given_back) {
  long before = mapped_pages();
  for (int i = 0; i < 2000; i++) {
    prof_metrics *other = prof_metrics_new(add_up, NULL);
    for (int round = 0; round < 2; round++) {
      prof_metrics_exit(other, 0);
      prof_metrics_enter(other);
      prof_metrics_increment(other, "n", prof_integer(0));
    }
    prof_metrics_free(other);
  }
  for (int i = 0; i < 50000; i++) {
    prof_metrics_set(metrics, "text", prof_string(__FILE__ __FILE__), 1);
    prof_metrics_add_top_n(metrics, "top", __FILE__, prof_integer(i), 0);
  }
  assert_true(mapped_pages() - before < 500);
}

int main(void) {
#define WITH_CONTEXT(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)
  const struct CMUnitTest tests[] = {
      WITH_CONTEXT(only_the_outermost_exit_delivers),
      WITH_CONTEXT(a_failing_callback_harms_nothing),
      WITH_CONTEXT(increments_add_from_zero),
      WITH_CONTEXT(set_names_both_writes),
      WITH_CONTEXT(update_sets_all_or_none),
      WITH_CONTEXT(update_outer_needs_depth_one),
      WITH_CONTEXT(maps_and_sets_keep_one_of_each),
      WITH_CONTEXT(top_n_keeps_the_largest_in_order),
      WITH_CONTEXT(kinds_do_not_mix),
      WITH_CONTEXT(outside_a_context_only_top_n_is_no_error),
      WITH_CONTEXT(a_runtime_context_needs_no_enter),
      WITH_CONTEXT(threads_may_share_a_context),
      WITH_CONTEXT(a_forked_child_starts_empty),
      WITH_CONTEXT(memory_is_given_back),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
