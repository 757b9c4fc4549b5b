/* PROF_FLUSH: rewrites the output files now and then, from a thread of its own. */
#include "base/standard_error.h"
#include "base/wait.h"
#include "config/options.h"
#include "config/run.h"
#include "process/cycle.h"
#include "process/publish.h"
#include "record/observer.h"
#include "support/own_threads.h"

/* Flushes are at least this far apart, so that other threads can get the cycle's lock. */
enum { SHORTEST_PERIOD_NS = NS_PER_MS };

/* The first flush comes at once, so that no file of an earlier run passes for this one's. Of a
 * series of failures, only the first gives a warning. */
static void flush_for_ever(void) {
  for (bool has_failed = false;; wait_sleep(max_u64(options.flush_ns, SHORTEST_PERIOD_NS))) {
    if (!cycle_lock()) continue;
    has_failed = !publish_to_outputs(has_failed ? OUTPUT_FLUSH_AFTER_FAILURE : OUTPUT_FLUSH);
    cycle_unlock();
  }
}

static bool is_wanted(void) { return options.flush_ns && run_is_chosen(); }

static void start(void) {
  static const struct own_thread_job job = {"prof-flush", "PROF_FLUSH", flush_for_ever};
  if (options.output.size)
    own_thread_start(&job);
  else if (!this_run.is_forked)
    warn("PROF_FLUSH has no effect, since there is no file to rewrite; set PROF_OUTPUT too");
}

struct observer flush_observer = {.is_wanted = is_wanted, .start = start, .after_fork = start};
