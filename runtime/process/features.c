/* The one list of features. Their hooks run in this order. */
#include "process/features.h"

#include "record/observer.h"

#define FEATURES(EACH)                                                                             \
  EACH(ending)                                                                                     \
  EACH(fatal_signals)                                                                              \
  EACH(signal_stacks)                                                                              \
  EACH(own_threads)                                                                                \
  EACH(adaptive)                                                                                   \
  EACH(open_labels)                                                                                \
  EACH(counters)                                                                                   \
  EACH(call_counts)                                                                                \
  EACH(tags)                                                                                       \
  EACH(gpu_idle) /* before work, which it adds to */                                               \
  EACH(gpu_launched)                                                                               \
  EACH(gpu_spans)                                                                                  \
  EACH(work)                                                                                       \
  EACH(memory)                                                                                     \
  EACH(trace)                                                                                      \
  EACH(schedule)     /* after trace, which must be running when the first cycle begins */          \
  EACH(gpu_activity) /* after work and memory, whose figures it completes */                       \
  EACH(nvtx)                                                                                       \
  EACH(cuda)                                                                                       \
  EACH(openmp)                                                                                     \
  EACH(openmp_workers)                                                                             \
  EACH(openmp_balance)                                                                             \
  EACH(library_watch) /* after those that add a watch, and gpu_activity, which loads the driver */ \
  EACH(devices)                                                                                    \
  EACH(gpu_idle_log) /* after the wait for the devices */                                          \
  EACH(cpu_time)                                                                                   \
  EACH(functions)                                                                                  \
  EACH(unmatched) /* after functions, which may be all that a profile has */                       \
  EACH(nesting)                                                                                    \
  EACH(foreign_marks)                                                                              \
  EACH(missing_reports)                                                                            \
  EACH(flush)                                                                                      \
  EACH(listen)                                                                                     \
  EACH(preloaded)                                                                                  \
  EACH(sampling) /* last, since making the first thread takes its signal away */

#define DECLARE(name) extern HIDDEN struct observer name##_observer;
#define ADDRESS(name) &name##_observer,
FEATURES(DECLARE)

void features_install(void) {
  static struct observer *const list[] = {FEATURES(ADDRESS) NULL};
  _Static_assert(LENGTH_OF(list) <= MOST_OBSERVERS + 1, "each needs a bit of a word");
  observers_install(list);
}
