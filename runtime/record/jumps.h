/* Finds the calls that a longjmp, an exception or exit has left without an end. Instrumented code
 * reports the jumps that it makes. Others are inferred when a later range begins in a shallower
 * stack frame. Every function needs the claim. */
#ifndef PROF_RECORD_JUMPS_H
#define PROF_RECORD_JUMPS_H

#include "record/recorder.h"

/* A longjmp is about to leave, for a place that is not known yet. */
void jumps_note_leaving(struct recorder *recorder, uint64_t now);

/* The end time for calls that turn out to have been left: that of the longjmp if one was reported,
 * and else `now`. */
uint64_t jumps_time_of_leaving(const struct recorder *recorder, uint64_t now);

/* A longjmp has returned to a setjmp, at which the recorder's next token was `next_token`. So every
 * range with that token or a later one has been left. */
void jumps_land(struct recorder *recorder, uint64_t next_token, uint64_t now);

/* Control is in `frame`, so every deeper one is gone. */
void jumps_return_to_frame(struct recorder *recorder, uintptr_t frame, uint64_t now);

/* An open range that began at this very instruction in this very frame, or NULL. No instruction can
 * have two open at once, so a jump must have left that one. */
ALWAYS_INLINE struct open_range *jumps_find_repeat(const struct label_stats *stats, uintptr_t frame,
                                                   uint32_t call_address) {
  struct open_range *range = stats->innermost;
  for (; range && range->frame == frame; range = range->outer)
    if (range->call_address == call_address) return range;
  return NULL;
}

/* A call begins in `frame`: sets aside the open ones that cannot be its callers. */
void jumps_notice_at_begin(struct recorder *recorder, const struct label_stats *stats,
                           uintptr_t frame, uint32_t call_address);

/* The thread is in exit: its ranges end here, unless an exit handler ends one of its markers. */
void jumps_exit(struct recorder *recorder, uint64_t now);

#endif
