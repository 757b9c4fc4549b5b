/* Which ranges were open at each call that asked for work, by the call's correlation id. An entry
 * is never removed, since one launch of a graph gives any number of records; a later one replaces
 * it. */
#include <pthread.h>

#include "tracing.h"

/* Far more calls than CUPTI's buffers and the device's queues hold at once. */
enum { SET_BITS = 14, WAYS = 16 };

static struct set {
  uint32_t correlations[WAYS];
  struct work_origin origins[WAYS];
  unsigned next;
} sets[1 << SET_BITS];

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static struct set *set_of(uint32_t correlation) {
  return &sets[scramble(correlation) >> (64 - SET_BITS)];
}

static struct work_origin *find(struct set *set, uint32_t correlation) {
  for (unsigned way = 0; way < WAYS; way++)
    if (set->correlations[way] == correlation && set->origins[way].labels)
      return &set->origins[way];
  return NULL;
}

void origins_remember(uint32_t correlation, struct work_origin origin) {
  struct set *set = set_of(correlation);
  pthread_mutex_lock(&lock);
  struct work_origin *entry = find(set, correlation);
  if (!entry) {
    unsigned way = set->next++ % WAYS;
    set->correlations[way] = correlation;
    entry = &set->origins[way];
  }
  *entry = origin;
  pthread_mutex_unlock(&lock);
}

bool origins_find(uint32_t correlation, struct work_origin *origin) {
  pthread_mutex_lock(&lock);
  const struct work_origin *entry = find(set_of(correlation), correlation);
  if (entry) *origin = *entry;
  pthread_mutex_unlock(&lock);
  return entry;
}
