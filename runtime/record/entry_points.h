/* Where every begin and end comes in: prof_abi_begin, prof_abi_end and prof_abi_marker.
 *
 * Each has three tiers. The first is the fast path with the processor's counter and no observer.
 * The second is the same code with any clock, and with the hooks of the observers that watch. The
 * third is the slow path, in calls.c and markers.c. */
#ifndef PROF_RECORD_ENTRY_POINTS_H
#define PROF_RECORD_ENTRY_POINTS_H

#include "record/recorder.h"

struct entry_points {
  uint64_t (*begin)(struct prof_abi_site *site, uintptr_t frame, uint32_t call_address);
  void (*end)(uint64_t token);
  void (*marker)(struct prof_abi_site *site, uint32_t call_address);
};

/* The second tier. At the start, an observer that watches ranges may put its own functions here, to
 * serve some ranges itself and pass the rest on to those that it replaced. */
extern HIDDEN struct entry_points second_tier;

#endif
