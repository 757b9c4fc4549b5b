// Does what each line of its input says, and then prints its pid. It fails if a signal interrupts
// its read.
#include <prof/prof.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define MARKED __attribute__((annotate("prof"), noinline))

MARKED static void parse(int bytes) {
  prof_count("bytes", bytes);
  prof_allocated(PROF_MEMORY_HOST, (size_t)bytes);
  prof_freed(PROF_MEMORY_HOST, (size_t)bytes);
}

MARKED static void request(int bytes) { parse(bytes); }
MARKED static void nap(int microseconds) { usleep((unsigned)microseconds); }

#define SPINNER(name)                                                                              \
  __attribute__((noinline)) static void name(int milliseconds) {                                   \
    for (clock_t end = clock() + milliseconds * (CLOCKS_PER_SEC / 1000); clock() < end;)           \
      for (volatile int i = 0; i < 100000; i++) {}                                                 \
  }
SPINNER(warm_up)
SPINNER(compute)

static void obey(const char *verb, const char *word) {
  int number = (int)strtol(word, NULL, 10);
  for (int i = 0; strcmp(verb, "requests") == 0 && i < number; i++) request(number);
  if (strcmp(verb, "nap") == 0) nap(number);
  if (strcmp(verb, "warm_up") == 0) warm_up(number);
  if (strcmp(verb, "compute") == 0) compute(number);
  if (strcmp(verb, "begin") == 0) prof_begin(word);
  if (strcmp(verb, "end") == 0) prof_end(word);
  if (strcmp(verb, "save") == 0) prof_save(word);
  if (strcmp(verb, "reset") == 0) prof_reset();
  if (strcmp(verb, "step") == 0) prof_step();
  if (strcmp(verb, "setuid") == 0 && setuid((uid_t)number) != 0) abort();
  if (strcmp(verb, "daemon") == 0 && daemon(1, 1) != 0) abort();
  if (strcmp(verb, "daemon") == 0) closefrom(3);
}

MARKED static void serve(void) {
  char verb[32], word[32];
  while (scanf("%31s %31s", verb, word) == 2) {
    obey(verb, word);
    printf("%d\n", getpid());
    fflush(stdout);
  }
}

int main(void) {
  serve();
  return ferror(stdin);
}
