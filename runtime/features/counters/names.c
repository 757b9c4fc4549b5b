#include "features/counters/names.h"

#include <string.h>

#include "base/standard_error.h"
#include "base/strings.h"
#include "features/counters/counters.h"
#include "process/lifecycle.h"
#include "prof/prof.h"
#include "record/claim.h"
#include "record/limits.h"
#include "record/slow_path.h"

enum { GUESS_BITS = 10, LONGEST_SHORT_NAME = 8 };

struct counter {
  const char *name;
  uint32_t index;
  bool is_short;
};

static const struct counter other_counter = {"(other)", MAX_COUNTERS, true};
static const struct counter *_Atomic counters[MAX_COUNTERS + 1];

/* By the address of a name. A buffer may be reused, and a library unloaded, so the text is
 * compared. */
static const struct counter *_Atomic guesses[1 << GUESS_BITS] LARGE_DATA;

uint32_t counters_count(void) {
  uint32_t count = 0;
  while (count < LENGTH_OF(counters) && LOAD_ACQUIRE(counters[count])) count++;
  return count;
}

const char *counter_name(uint32_t counter) { return LOAD_ACQUIRE(counters[counter])->name; }

/* NULL if memory ran out. */
static const struct counter *counter_named(const char *name) {
  struct counter *fresh = NULL;
  for (uint32_t index = 0; index < MAX_COUNTERS; index++) {
    const struct counter *found = LOAD_ACQUIRE(counters[index]);
    if (!found) {
      size_t size = string_size(name);
      if (!fresh && !(fresh = memory_permanent(sizeof *fresh + size))) return NULL;
      *fresh = (struct counter){string_copy((char *)(fresh + 1), name, size), index,
                                size <= LONGEST_SHORT_NAME + 1};
      if (atomic_compare_exchange_strong(&counters[index], &found, fresh)) return fresh;
    }
    if (string_equals(found->name, name)) return found;
  }
  limit_reached(LIMIT_COUNTERS);
  STORE_RELEASE(counters[MAX_COUNTERS], &other_counter);
  return &other_counter;
}

ALWAYS_INLINE const struct counter *_Atomic *guess_for(const char *name) {
  return &guesses[scramble((uintptr_t)name) >> (64 - GUESS_BITS)];
}

ALWAYS_INLINE bool has_short_name(const struct counter *counter, const char *name) {
#pragma GCC unroll 16
  for (size_t i = 0; i <= LONGEST_SHORT_NAME; i++) {
    if (UNLIKELY(counter->name[i] != name[i])) return false;
    if (!name[i]) break;
  }
  return true;
}

static bool has_name(const struct counter *counter, const char *name) {
  return counter &&
         (counter->is_short ? has_short_name(counter, name) : strcmp(counter->name, name) == 0);
}

static NEVER_INLINE void count_slowly(const char *name, int64_t amount, uintptr_t stack_position) {
  static atomic_bool warned;
  lifecycle_start();
  if (!name && first_time(&warned))
    warn("prof_count was given a null name, and is ignored; pass a string");
  if (!name || !control_is_recording()) return;
  struct boundary boundary = boundary_attach(stack_position);
  const struct counter *counter = LOAD_ACQUIRE(*guess_for(name));
  if (boundary.recorder && !has_name(counter, name)) {
    if (!(counter = counter_named(name))) limit_reached(LIMIT_MEMORY);
    STORE_RELEASE(*guess_for(name), counter);
  }
  if (boundary.recorder && counter) counts_add(boundary.recorder, counter->index, amount);
  boundary_close(boundary);
}

ALWAYS_INLINE void count(const struct counter *counter, const char *name, int64_t amount) {
  struct recorder *recorder = claim_quickly(STACK_POSITION());
  if (LIKELY(recorder))
    counts_add_and_release(recorder, counter->index, amount);
  else
    count_slowly(name, amount, STACK_POSITION());
}

/* Apart, so that the usual case calls nothing, and saves no register. */
static NEVER_INLINE void count_long_name(const struct counter *counter, const char *name,
                                         int64_t amount) {
  if (LIKELY(strcmp(counter->name, name) == 0))
    count(counter, name, amount);
  else
    count_slowly(name, amount, STACK_POSITION());
}

EXPORTED void prof_count(const char *name, int64_t amount) {
  if (UNLIKELY(!control_is_recording())) return;
  const struct counter *counter = name ? LOAD_ACQUIRE(*guess_for(name)) : NULL;
  if (LIKELY(counter && counter->is_short && has_short_name(counter, name)))
    count(counter, name, amount);
  else if (counter && !counter->is_short)
    count_long_name(counter, name, amount);
  else
    count_slowly(name, amount, STACK_POSITION());
}
