/* What was counted in one place: a range, a tree node or a whole run. Only the counters that were
 * used there take memory. */
#ifndef PROF_PROFILE_AMOUNTS_H
#define PROF_PROFILE_AMOUNTS_H

#include "base/memory.h"

struct amount {
  int128 value;     /* may be 0, where what was added cancels out */
  uint32_t counter; /* an index into the profile's names */
};

struct amount_list {
  size_t count;          /* there is room for the next power of two */
  struct amount items[]; /* in order of counter */
};

/* NULL where nothing was counted. */
typedef struct amount_list *amounts;

#define FOR_EACH_AMOUNT(each, counted)                                                             \
  for (const struct amount *(each) = (counted) ? (counted)->items : NULL;                          \
       (each) && (each) < (counted)->items + (counted)->count; (each)++)

int128 amount_in(const struct amount_list *counted, size_t counter);

/* These return false if memory ran out. */
bool amounts_add(amounts *sums, size_t counter, int128 value, struct scratch *scratch);
bool amounts_add_all(amounts *sums, const struct amount_list *counted, struct scratch *scratch);

#endif
