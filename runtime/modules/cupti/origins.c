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
  bool awaits_record[WAYS];
  unsigned next;
} sets[1 << SET_BITS];

static atomic_int awaited_records;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static struct set *set_of(uint32_t correlation) {
  return &sets[hash_mix(correlation) >> (64 - SET_BITS)];
}

/* WAYS if it is not there. */
static unsigned way_of(const struct set *set, uint32_t correlation) {
  unsigned way = 0;
  while (way < WAYS && (set->correlations[way] != correlation || !set->origins[way].begun)) way++;
  return way;
}

static void set_awaiting(struct set *set, unsigned way, bool awaits_record) {
  awaited_records += awaits_record - set->awaits_record[way];
  set->awaits_record[way] = awaits_record;
}

void origins_remember(uint32_t correlation, struct work_origin origin, bool awaits_record) {
  struct set *set = set_of(correlation);
  pthread_mutex_lock(&lock);
  unsigned way = way_of(set, correlation);
  if (way == WAYS) way = set->next++ % WAYS;
  set->correlations[way] = correlation;
  set->origins[way] = origin;
  set_awaiting(set, way, awaits_record);
  pthread_mutex_unlock(&lock);
}

bool origins_answer(uint32_t correlation, struct work_origin *origin) {
  struct set *set = set_of(correlation);
  pthread_mutex_lock(&lock);
  unsigned way = way_of(set, correlation);
  if (way < WAYS) {
    *origin = set->origins[way];
    set_awaiting(set, way, false);
  }
  pthread_mutex_unlock(&lock);
  return way < WAYS;
}

bool origins_await_records(void) { return awaited_records > 0; }
