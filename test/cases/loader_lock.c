// Ranges run while another thread holds the loader's lock and waits for them.
// FLAGS: -O2 -pthread
// EXPECT: 21 work
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <dlfcn.h>
#include <link.h>
#include <pthread.h>

#include "testing.h"

static pthread_barrier_t turn;

PROF static void work(void) { sleep_ms(1); }

static int hold_lock(struct dl_phdr_info *library, size_t size, void *unused) {
  pthread_barrier_wait(&turn);
  pthread_barrier_wait(&turn);
  return library && size && !unused;
}

static void *load_and_hold(void *unused) {
  REQUIRE(dlopen("libresolv.so.2", RTLD_NOW));
  dl_iterate_phdr(hold_lock, NULL);
  return unused;
}

int main(void) {
  pthread_t thread;
  work();
  pthread_barrier_init(&turn, NULL, 2);
  REQUIRE(pthread_create(&thread, NULL, load_and_hold, NULL) == 0);
  pthread_barrier_wait(&turn);
  for (int i = 0; i < 20; i++) work();
  pthread_barrier_wait(&turn);
  pthread_join(thread, NULL);
}
