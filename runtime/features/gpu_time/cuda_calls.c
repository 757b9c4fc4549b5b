#include "features/gpu_time/cuda_calls.h"

#include <time.h>

#include "base/clock.h"
#include "base/system.h"
#include "features/trace/trace.h"
#include "features/work/work.h"

/* Calls such as cudaGetDevice would otherwise outnumber everything else in a trace. */
enum { SHORTEST_OTHER_CALL_IN_TRACE_NS = 10000 };

struct call_start cuda_call_begins(void) {
  return (struct call_start){system_time_ns(CLOCK_MONOTONIC), clock_now()};
}

void cuda_call_ended(struct call_start start, enum work_kind kind, const char *name) {
  uint64_t end = clock_now(), duration_ns = system_time_ns(CLOCK_MONOTONIC) - start.ns;
  struct work_origin origin = work_origin_here();
  if (!work_is_recorded(&origin)) return;
  work_add(&origin, kind, duration_ns);
  if (trace_is_on() && (kind != WORK_OTHER_CALLS || duration_ns >= SHORTEST_OTHER_CALL_IN_TRACE_NS))
    trace_library_call(name, start.tick, end);
}
