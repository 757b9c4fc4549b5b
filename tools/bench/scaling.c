/* Does a job of size N and exits, so that the whole run can be measured, with its report.
 *
 * usage: scaling JOB N [CALLS OF EACH LABEL], or with no arguments to list the jobs */
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <prof/prof.h>

enum { SIZE_FOR_EACH_COUNTER = 500, TAGS = 100, SIZE_FOR_EACH_THREAD = 20 };

static long size, calls = 1;
static pthread_barrier_t all_alive;

/* In a buffer that the next call reuses. */
static const char *name(long number) {
  static _Thread_local char text[32];
  snprintf(text, sizeof text, "label %ld", number);
  return text;
}

static void do_work(void) {
  prof_count("items", 1);
  prof_allocated(PROF_MEMORY_HOST, 64);
}

static void labels(void) {
  for (long i = 0; i < size * calls; i++) {
    prof_begin(name(i % size));
    prof_end(name(i % size));
  }
}

static void depth(void) {
  for (long i = 0; i < size; i++) prof_begin(name(i));
  for (long i = size; i-- > 0;) prof_end(name(i));
}

static void depth_with_work(void) {
  for (long i = 0; i < size; i++) {
    prof_begin(name(i));
    do_work();
    PROF_SCOPE("helper");
  }
  for (long i = size; i-- > 0;) prof_end(name(i));
}

static void labels_with_counters(void) {
  for (long i = 0; i < size; i++) {
    PROF_SCOPE(name(i));
    prof_tag("%ld", i % TAGS);
    prof_count(name(i % (1 + size / SIZE_FOR_EACH_COUNTER)), 1);
  }
}

/* Markers end in the order in which they began. */
static void overlaps_with_work(void) {
  for (long i = 0; i < size; i++) {
    prof_begin(name(i));
    prof_tag("open");
    do_work();
  }
  for (long i = 0; i < size; i++) {
    PROF_SCOPE("finish");
    prof_end(name(i));
    do_work();
  }
}

static void leak_marker(long levels) {
  PROF_SCOPE("request");
  prof_begin("never ended");
  do_work();
  if (levels > 1) leak_marker(levels - 1);
  do_work();
}

static void leaks_with_work(void) {
  for (long i = 0; i < size; i++) leak_marker(1);
}

static void leaks_in_recursion(void) { leak_marker(size); }

static void *wait_for_others(void *unused) {
  PROF_SCOPE("thread");
  pthread_barrier_wait(&all_alive);
  return unused;
}

static void *work_among_others(void *unused) {
  PROF_SCOPE("thread");
  pthread_barrier_wait(&all_alive);
  for (int i = 0; i < SIZE_FOR_EACH_THREAD; i++) {
    PROF_SCOPE("task");
    do_work();
  }
  return unused;
}

/* Each thread has labels of its own, nested, and shares a counter with its neighbours. */
static void *nest_among_others(void *unused) {
  static _Atomic long labels_taken;
  long first = atomic_fetch_add(&labels_taken, SIZE_FOR_EACH_THREAD);
  for (long i = first; i < first + SIZE_FOR_EACH_THREAD; i++) {
    prof_begin(name(i));
    prof_tag("%ld", i % TAGS);
    prof_count(name(first / SIZE_FOR_EACH_COUNTER), 1);
    do_work();
  }
  pthread_barrier_wait(&all_alive);
  for (long i = first + SIZE_FOR_EACH_THREAD; i-- > first;) prof_end(name(i));
  return unused;
}

static void run_threads(void *(*body)(void *)) {
  long count = size / SIZE_FOR_EACH_THREAD;
  pthread_t *threads = calloc((size_t)count, sizeof *threads);
  pthread_attr_t small_stack;
  pthread_attr_init(&small_stack);
  pthread_attr_setstacksize(&small_stack, 64L * 1024);
  pthread_barrier_init(&all_alive, NULL, (unsigned)count + 1);
  for (long i = 0; i < count; i++)
    if (pthread_create(&threads[i], &small_stack, body, NULL) != 0) exit(1);
  body(NULL);
  for (long i = 0; i < count; i++) pthread_join(threads[i], NULL);
  free(threads);
}

static void threads(void) { run_threads(wait_for_others); }

static void threads_with_work(void) {
  run_threads(work_among_others);
  for (long i = 0; i < size; i++) do_work();
}

static void threads_with_everything(void) { run_threads(nest_among_others); }

int main(int argc, char **argv) {
  static const struct job {
    const char *name;
    void (*run)(void);
  } jobs[] = {{"labels", labels},
              {"depth", depth},
              {"threads", threads},
              {"labels+counters+tags", labels_with_counters},
              {"depth+work", depth_with_work},
              {"overlaps+tags+work", overlaps_with_work},
              {"leaks+work", leaks_with_work},
              {"leaks+depth+work", leaks_in_recursion},
              {"threads+work", threads_with_work},
              {"threads+labels+depth+tags+work", threads_with_everything}};
  if (argc > 2) size = strtol(argv[2], NULL, 10);
  if (argc > 3) calls = strtol(argv[3], NULL, 10);
  for (const struct job *job = jobs; job < jobs + sizeof jobs / sizeof *jobs; job++) {
    if (argc == 1) puts(job->name);
    if (argc < 3 || strcmp(job->name, argv[1]) != 0) continue;
    job->run();
    return 0;
  }
  return argc == 1 ? 0 : 2;
}
