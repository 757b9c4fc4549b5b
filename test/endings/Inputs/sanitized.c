/* Makes the error that its argument names, if any. See sanitizers.py. */
#include <limits.h>
#include <prof/prof.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "testing.h"

static char *volatile kept;
static volatile int largest = INT_MAX;

/* Leaves the stack under its caller poisoned. */
PROF NO_INLINE static int work(int number) {
  char text[32768];
  sleep_ms(2);
  return snprintf(text, sizeof text, "%d", number);
}

static void *print_and_be_cancelled(void *unused) {
  pthread_cancel(pthread_self());
  prof_print(stderr, "work", 0);
  return unused;
}

static void cancel_a_print(void) {
  pthread_t thread;
  void *result = NULL;
  REQUIRE(pthread_create(&thread, NULL, print_and_be_cancelled, NULL) == 0);
  REQUIRE(pthread_join(thread, &result) == 0 && result == PTHREAD_CANCELED);
}

int main(int argc, char **argv) {
  const char *way = argv[argc - 1];
  kept = malloc(8);
  for (int i = 0; i < 5; i++) work(i);
  REQUIRE(prof_save("early.txt") == 0);
  work(5);
  prof_print(stdout, NULL, 0);
  if (!strcmp(way, "leak"))
    for (int i = 0; i < 10; i++) kept = malloc(8);
  if (!strcmp(way, "overrun")) kept[8] = 1;
  if (!strcmp(way, "overflow")) largest++;
  if (!strcmp(way, "uninitialized") && kept[0]) puts("set");
  if (!strcmp(way, "cancel")) cancel_a_print();
  if (!strcmp(way, "signal")) raise(SIGTERM);
}
