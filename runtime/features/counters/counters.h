/* prof_count: amounts of work, filed under the ranges that are open. */
#ifndef PROF_FEATURES_COUNTERS_H
#define PROF_FEATURES_COUNTERS_H

#include "record/recorder.h"

/* On the calling thread, while recording is on. Keeps errno. */
void counters_add(const char *name, int64_t amount);

/* Calls stack_relabel, and moves what the innermost range has counted to the new label. Needs the
 * claim. */
void counters_relabel(struct recorder *recorder, struct label *label);

#endif
