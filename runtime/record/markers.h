/* The slow path of markers: begins and ends that pair by label on a thread. */
#ifndef PROF_RECORD_MARKERS_H
#define PROF_RECORD_MARKERS_H

#include "record/recorder.h"

enum { MAX_OPEN_MARKERS = 250000 }; /* on one thread */

/* A begin or an end, as the site's flags say. A site with no file stands for prof_begin or
 * prof_end. */
void markers_mark(struct prof_abi_site *site, uint32_t call_address, uintptr_t stack_position);

#endif
