/* The part of a snapshot that lists each thread's own figures. */
#ifndef PROF_SNAPSHOT_THREAD_ROWS_H
#define PROF_SNAPSHOT_THREAD_ROWS_H

#include "record/recorder.h"

struct thread_lister;

/* NULL if memory ran out. */
struct thread_lister *thread_lister_new(uint32_t most_threads, uint32_t label_count,
                                        struct scratch *scratch);

/* Call these during the pause. For each recorder, begin, then add its totals, and then add its
 * ranges that have not ended. */
void thread_lister_begin(struct thread_lister *lister, const struct recorder *recorder);
void thread_lister_add_totals(struct thread_lister *lister, uint32_t label,
                              const struct totals *totals);
void thread_lister_add_range(struct thread_lister *lister, uint32_t label,
                             const struct open_range *range, uint64_t end);

/* False if memory ran out. */
bool thread_lister_finish(struct thread_lister *lister, const uint32_t *range_of_label,
                          struct clock_rate rate, struct profile *profile);

#endif
