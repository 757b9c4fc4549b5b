/* Gets records out of CUPTI before a report. A default flush keeps back every buffer that has an
 * unfinished record, finished ones and all. A forced flush returns those too, but the times of the
 * unfinished work are then lost for good. */
#include <stdlib.h>
#include <time.h>

#include "tracing.h"

#define OTHER_TOOL "if another tool used CUPTI, as torch.profiler does, run one at a time"

/* How long a report gives running work to finish, before it gives up on the times. */
enum { GRACE_NS = 100 * NS_PER_MS, NAP_NS = NS_PER_MS };

static atomic_bool has_exit_handler, has_lost_buffers;

/* Another tool's cuptiFinalize ends our subscription without a word. CUPTI lets only one thread at
 * a time ask about that, so any other leaves the check to that one. */
static bool is_subscribed(void) {
  static atomic_bool is_asking;
  uint32_t is_enabled = 0;
  if (is_stopped || atomic_exchange(&is_asking, true)) return !is_stopped;
  cupti_calls.callback_state(&is_enabled, subscriber, CUPTI_CB_DOMAIN_RESOURCE,
                             CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING);
  is_asking = false;
  if (is_enabled) return true;
  is_stopped = true;
  host->interrupted("CUPTI was shut down; " OTHER_TOOL);
  return false;
}

static void flush_with(uint32_t flags) {
  cupti_calls.flush_all(flags);
  records_count_dropped();
}

void flushing_collect(bool is_for_report) {
  if (!is_subscribed()) return;
  uint64_t given = buffers_given(), deadline = tracing_now_ns() + GRACE_NS;
  flush_with(0);
  if (!is_for_report || has_lost_buffers) return;
  while (buffers_are_lent_among_first(given) && tracing_now_ns() < deadline) {
    nanosleep(&(struct timespec){.tv_nsec = NAP_NS}, NULL);
    flush_with(0);
  }
  if (!buffers_are_lent_among_first(given)) return;
  flush_with(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
  /* The buffers now go to another tool, whose records more forcing would spoil. */
  if (buffers_are_lent_among_first(given) && first_time(&has_lost_buffers))
    host->interrupted("CUPTI did not return its records; " OTHER_TOOL);
}

static void flush_for_exit(void) {
  has_exit_handler = false;
  if (!is_subscribed()) return;
  flush_with(has_lost_buffers ? 0 : CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
  if (origins_miss_records() && !records_were_lost())
    host->interrupted("some launches gave no record; " OTHER_TOOL
                      ". Ignore this if they were of a graph with no kernel, copy or fill");
}

/* Exit handlers run in reverse order, so this one runs before cudart and the driver shut down. */
void flushing_arrange_for_exit(void) {
  if (first_time(&has_exit_handler)) atexit(flush_for_exit);
}
