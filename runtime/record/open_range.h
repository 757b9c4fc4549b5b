/* A range that has begun and not ended: an entry of a recorder's stack, or a suspended one. */
#ifndef PROF_RECORD_OPEN_RANGE_H
#define PROF_RECORD_OPEN_RANGE_H

#include "record/stats.h"

enum range_kind {
  RANGE_CALL,      /* a function or a scope: it dies with its stack frame */
  RANGE_MARKER,    /* may outlive the function that began it */
  RANGE_COROUTINE, /* from a resumption to a suspension: it adds time, but is no call */
};

/* A token identifies one range, and is never reused. From the top bit down it holds the recorder's
 * index, a serial number and flags. TOKEN_ENDS_STEP is set only in the copy that the program holds,
 * so its end matches no open range and takes the slow path. */
enum {
  TOKEN_NOSYNC = PROF_ABI_SITE_NOSYNC,
  TOKEN_ENDS_STEP = 2,
  TOKEN_AROUND_CALL = PROF_ABI_SITE_AROUND_CALL,
  TOKEN_FLAGS_OF_SITE = TOKEN_NOSYNC | TOKEN_AROUND_CALL,
  TOKEN_SERIAL = 8,
  TOKEN_RECORDER_SHIFT = 48
};

/* The token of a range that memory or a limit kept from opening; see stack_begin_excess. */
#define TOKEN_EXCESS (UINT64_MAX - (TOKEN_SERIAL - 1))

struct open_range {
  struct open_range *below, *above; /* on the stack, or in a queue of suspended ranges */
  struct open_range *outer;         /* the next one down with the same label */
  struct node *node;
  struct label_stats *stats;
  uint64_t token;
  uint64_t start;
  /* The stack frame that began it. A range with none of its own takes that of the range below;
   * see stack_pass_frame_up. */
  uintptr_t frame;
  uint32_t call_address; /* the lower half, which tells apart the calls inlined into one frame */
  uint16_t kind;         /* enum range_kind */
  uint16_t is_recursive;

  /* These are set only while it is suspended. */
  bool is_on_thread_stack, is_left_by_exit;
  uint64_t suspended_at, outer_token, caller_token;
  struct open_range *next_in_bucket;

  /* For a marker: begins of its label inside it that were not recorded, and have not ended. */
  uint64_t unrecorded_markers;

  /* For a marker: a lower one, with only markers in between. It is valid while the two ranges still
   * have these tokens. See stack_skip_markers. */
  struct shortcut {
    struct open_range *to;
    uint64_t from_token, to_token;
  } shortcut;

  /* Entries are reused, and the slots are not cleared. An observer sets its own when the range
   * joins the stack, or stores the token beside its data to tell whether that is stale. */
  SLOTS;
};

/* 0 if `now` is before its start, as when another core's counter is slightly behind. */
static inline uint64_t range_elapsed(const struct open_range *range, uint64_t now) {
  return max_u64(now, range->start) - range->start;
}

/* The stats of the label that the range began under, even if it has been relabelled since. */
static inline struct label_stats *range_original_stats(const struct open_range *range) {
  return range->stats->original ? range->stats->original : range->stats;
}

#endif
