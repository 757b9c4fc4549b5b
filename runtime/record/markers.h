/* Markers: begins and ends that pair by label on a thread. markers.c also holds prof_abi_marker. */
#ifndef PROF_RECORD_MARKERS_H
#define PROF_RECORD_MARKERS_H

#include "prof/abi.h"

/* What prof_abi_marker falls back on, which an adaptive run calls directly. */
void markers_mark_adaptively(struct prof_abi_site *site);

/* For labels that are made at run time. */
void markers_begin_text(const char *text);
void markers_end_text(const char *text);

#endif
