/* Records N labels, N levels or N live threads, and exits, so that the whole run can be measured.
 *
 * usage: scaling labels|depth|threads N [CALLS OF EACH LABEL] */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <prof/prof.h>

static pthread_barrier_t all_alive;

static void mark(void (*begin_or_end)(const char *label), long number) {
  char label[32];
  snprintf(label, sizeof label, "label %ld", number);
  begin_or_end(label);
}

static void *wait_for_others(void *unused) {
  PROF_SCOPE("thread");
  pthread_barrier_wait(&all_alive);
  return unused;
}

static int run_threads(long count) {
  pthread_attr_t small_stack;
  pthread_attr_init(&small_stack);
  pthread_attr_setstacksize(&small_stack, 64 * 1024);
  pthread_attr_setdetachstate(&small_stack, PTHREAD_CREATE_DETACHED);
  pthread_barrier_init(&all_alive, NULL, (unsigned)count + 1);
  for (pthread_t thread; count--;)
    if (pthread_create(&thread, &small_stack, wait_for_others, NULL) != 0) return 1;
  wait_for_others(NULL);
  return 0;
}

int main(int argc, char **argv) {
  if (argc < 3) return 2;
  long count = strtol(argv[2], NULL, 10);
  if (strcmp(argv[1], "threads") == 0) return run_threads(count);
  int is_nested = strcmp(argv[1], "depth") == 0;
  long calls = argc > 3 ? strtol(argv[3], NULL, 10) : 1;
  for (long i = 0; i < count * calls; i++) {
    mark(prof_begin, i % count);
    if (!is_nested) mark(prof_end, i % count);
  }
  while (is_nested && count--) mark(prof_end, count);
  return 0;
}
