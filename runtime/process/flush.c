#include "process/flush.h"

#include <time.h>

#include "base/standard_error.h"
#include "base/system.h"
#include "config/options.h"
#include "config/run.h"
#include "process/cycle.h"
#include "process/publish.h"
#include "record/own_threads.h"

/* Whatever the option says, a thread that wants the cycle's lock must get its chance. */
enum { SHORTEST_PERIOD_NS = NS_PER_MS };

static void sleep_for(uint64_t nanoseconds) {
  _Atomic uint32_t never_woken = 0;
  uint64_t start = system_time_ns(CLOCK_MONOTONIC);
  for (uint64_t slept = 0; slept < nanoseconds; slept = system_time_ns(CLOCK_MONOTONIC) - start)
    system_sleep_on(&never_woken, 0, nanoseconds - slept);
}

/* The first comes at once, so that no file of an earlier run passes for this one's. A failure is
 * told of when it begins. */
static void flush_for_ever(void) {
  for (bool has_failed = false;; sleep_for(max_u64(options.flush_ns, SHORTEST_PERIOD_NS))) {
    if (!cycle_lock()) continue;
    has_failed = !publish_to_outputs(has_failed ? OUTPUT_FLUSH_AFTER_FAILURE : OUTPUT_FLUSH);
    cycle_unlock();
  }
}

void flush_start(void) {
  static const struct background_job job = {"prof-flush", "PROF_FLUSH", flush_for_ever};
  if (!options.flush_ns || !run_is_chosen()) return;
  if (options.output.size)
    background_start(&job);
  else if (!this_run.is_forked)
    warn("PROF_FLUSH has no effect, since there is no file to rewrite; set PROF_OUTPUT too");
}
