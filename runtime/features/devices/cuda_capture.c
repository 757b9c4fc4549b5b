#include "features/devices/cuda_capture.h"

#include <pthread.h>

#include "base/wait.h"

enum { MOST_STREAMS = 256, LAST_DEFAULT_STREAM = 2 };

static _Atomic uint64_t streams[MOST_STREAMS] LARGE_DATA;
static atomic_uint captures, waits;

/* The per-thread stream is the only default stream that can be captured. It has several handles, so
 * it is known by its thread. */
static uint64_t key_of(uint64_t stream) {
  return stream <= LAST_DEFAULT_STREAM ? (uint64_t)pthread_self() : stream;
}

static bool replace(uint64_t old_key, uint64_t new_key) {
  for (size_t i = 0; i < MOST_STREAMS; i++) {
    uint64_t expected = old_key;
    if (LOAD_RELAXED(streams[i]) == old_key &&
        atomic_compare_exchange_strong(&streams[i], &expected, new_key))
      return true;
  }
  return false;
}

void capture_begins(uint64_t stream) {
  uint64_t key = key_of(stream);
  if (replace(key, key)) return;
  /* If the table is full, the count never falls again and waits stop for good. That is better than
   * ruining a capture. */
  atomic_fetch_add(&captures, 1);
  replace(0, key);
  for (struct wait wait = wait_at_most(NS_PER_SECOND); atomic_load(&waits) && wait_nap(&wait);) {}
}

void capture_ended(uint64_t stream) {
  if (replace(key_of(stream), 0)) atomic_fetch_sub(&captures, 1);
}

bool capture_is_known(void) { return atomic_load(&captures); }

bool capture_hold_off(void) {
  if (capture_is_known()) return false;
  atomic_fetch_add(&waits, 1);
  if (!atomic_load(&captures)) return true;
  capture_release();
  return false;
}

void capture_release(void) { atomic_fetch_sub(&waits, 1); }

void capture_forget_all(void) {
  for (size_t i = 0; i < MOST_STREAMS; i++)
    if (LOAD_RELAXED(streams[i])) STORE_RELAXED(streams[i], 0);
  STORE_RELAXED(captures, 0);
  STORE_RELAXED(waits, 0);
}
