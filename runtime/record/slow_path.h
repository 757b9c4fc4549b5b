/* The full way into a begin or an end, for whatever the fast path does not serve. This is the seam
 * for optional features: they set a flag in the mode word, and do their work here. */
#ifndef PROF_RECORD_SLOW_PATH_H
#define PROF_RECORD_SLOW_PATH_H

#include "record/recorder.h"

enum device_wait { WAIT_FOR_DEVICE, NO_WAIT };

static inline enum device_wait wait_for_flags(uint64_t site_flags_or_token) {
  return site_flags_or_token & TOKEN_NOSYNC ? NO_WAIT : WAIT_FOR_DEVICE;
}

struct boundary {
  struct recorder *recorder; /* claimed; NULL if nothing can be recorded */
  int saved_errno;
};

/* Waits for the device if need be, and claims a recorder. Read the clock afterwards. */
struct boundary boundary_open(uintptr_t stack_position, enum device_wait wait);

/* Claims the thread's recorder if it has one, and calls no driver. */
struct boundary boundary_visit(uintptr_t stack_position);

/* Likewise, but makes the recorder if need be. */
struct boundary boundary_attach(uintptr_t stack_position);

/* Follows each of those above. */
void boundary_close(struct boundary boundary);

/* Starts or stops the CUDA profiler, after recording has been switched. */
void boundary_switch_gpu_profiler(void);

/* A call that found no recorder still counts, under (other). */
void boundary_count_lost_call(void);
uint64_t boundary_lost_calls(void);

#endif
