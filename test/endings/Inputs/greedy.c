/* Uses up what its argument names. See exhausted.py. */
#include <fcntl.h>
#include <prof/prof.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include "testing.h"

enum { THREADS = 600 };
static pthread_barrier_t all_up;

PROF static int take_descriptor(void) { return open("/dev/null", O_RDONLY); }

static void use_up_descriptors(void) {
  setrlimit(RLIMIT_NOFILE, &(struct rlimit){64, 64});
  FILE *log = fopen("log.txt", "w");
  fputs("written at exit", log);
  while (take_descriptor() >= 0) {}
}

/* As a sandbox does. */
static void limit_descriptors(rlim_t most) {
  prof_begin("first"), prof_end("first");
  setrlimit(RLIMIT_NOFILE, &(struct rlimit){most, most});
}

static void use_up_memory(int calls, int is_nested) {
  prof_begin("first"), prof_end("first");
  setrlimit(RLIMIT_AS, &(struct rlimit){500 << 20, 500 << 20});
  for (size_t size = 1 << 28; size >= 4096; size /= 2)
    while (mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != MAP_FAILED) {}
  char label[16];
  for (int i = 0; i < 3000; i++) {
    snprintf(label, sizeof label, "label%d", i);
    for (int call = 0; call < calls; call++) prof_begin(label), prof_end(label);
    if (is_nested) prof_begin(label);
  }
}

/* Neighbours differ in their protection, so that the kernel cannot join them. */
static void take_mappings(void) {
  for (int i = 0; mmap(NULL, 1, i % 2, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != MAP_FAILED; i++) {}
}

static void use_up_mappings(void) {
  prof_begin("first"), prof_end("first");
  take_mappings();
  REQUIRE(prof_save("early.json") == 0);
  take_mappings();
}

PROF static void *record_and_stay(void *unused) {
  PROF_SCOPE("outer");
  prof_begin("inner"), prof_end("inner");
  pthread_barrier_wait(&all_up);
  pause();
  return unused;
}

static void print_mappings(void) {
  unsigned long count = 0, bytes = 0;
  char line[1024], *end;
  FILE *maps = fopen("/proc/self/maps", "r");
  for (; fgets(line, sizeof line, maps); count++) {
    bytes -= strtoul(line, &end, 16);
    bytes += strtoul(end + 1, NULL, 16);
  }
  fclose(maps);
  printf("%lu %lu\n", count, bytes);
}

static void make_threads(void) {
  pthread_t thread;
  pthread_attr_t small;
  pthread_attr_init(&small);
  pthread_attr_setstacksize(&small, 128 << 10);
  pthread_barrier_init(&all_up, NULL, THREADS + 1);
  print_mappings();
  for (int i = 0; i < THREADS; i++)
    REQUIRE(pthread_create(&thread, &small, record_and_stay, NULL) == 0);
  pthread_barrier_wait(&all_up);
  print_mappings();
}

int main(int argc, char **argv) {
  const char *way = argv[argc - 1];
  if (!strcmp(way, "descriptors")) use_up_descriptors();
  if (!strcmp(way, "no-descriptors")) limit_descriptors(0);
  if (!strcmp(way, "four-descriptors")) limit_descriptors(4);
  if (!strcmp(way, "labels")) use_up_memory(1, 0);
  if (!strcmp(way, "histograms")) use_up_memory(100, 0);
  if (!strcmp(way, "depth")) use_up_memory(0, 1);
  if (!strcmp(way, "mappings")) use_up_mappings();
  if (!strcmp(way, "threads")) make_threads();
}
