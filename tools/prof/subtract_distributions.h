/* The statistics of the calls that ran between two profiles of one run. */
#ifndef PROF_TOOL_SUBTRACT_DISTRIBUTIONS_H
#define PROF_TOOL_SUBTRACT_DISTRIBUTIONS_H

#include "profile/profile.h"

/* The calls of the earlier profile whose durations were not final. */
struct unfinished {
  uint64_t running;                  /* in progress, and so calls of the interval too */
  const struct open_call *durations; /* of those, where they are known */
  uint64_t suspended; /* left by a jump: these may have ended, or may go on, as on a fiber */
};

/* Both change `later` into the difference, and may spoil `earlier`. `longest` cuts down a call
 * that began long before the interval; `calls` is how many the interval has. */
void subtract_distribution(struct distribution *later, struct distribution *earlier,
                           const struct unfinished *unfinished, uint64_t longest);
void subtract_peaks(struct distribution *later, struct distribution *earlier, uint64_t calls,
                    const struct unfinished *unfinished);

/* Each profile has its own measurement of the clock's rate, so a time that has not changed may
 * still be a little less in the later one. */
static inline void subtract(uint64_t *later, uint64_t earlier) {
  *later -= min_u64(earlier, *later);
}

#endif
