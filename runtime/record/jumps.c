#include "record/jumps.h"

#include "base/clock.h"
#include "record/stack.h"
#include "record/suspended.h"

void jumps_note_leaving(struct recorder *recorder, uint64_t now) {
  recorder->jumped_at = now;
  /* The next begin or end must take the slow path, which looks at the frames closely. */
  STORE_RELAXED(recorder->deadline, DEADLINE_INTERRUPTED);
}

uint64_t jumps_time_of_leaving(const struct recorder *recorder, uint64_t now) {
  return recorder->jumped_at ? recorder->jumped_at : now;
}

static void leave_calls_above(struct recorder *recorder, struct open_range *base, uint64_t now) {
  suspend_above(recorder, base, jumps_time_of_leaving(recorder, now));
  recorder->jumped_at = 0;
}

void jumps_land(struct recorder *recorder, uint64_t next_token, uint64_t now) {
  bool is_other_threads = next_token && next_token >> TOKEN_RECORDER_SHIFT != recorder->index;
  if (is_other_threads) return;
  struct open_range *base = recorder->top;
  while (base->below && base->token >= next_token) base = base->below;
  now = jumps_time_of_leaving(recorder, now);
  leave_calls_above(recorder, base, now);
  suspend_markers_above(recorder, base, now, LEFT_BY_JUMP);
}

/* The innermost range that is not deeper than `frame`. A fiber or a signal stack may lie at any
 * address, so a frame there says nothing about the thread's own stack. */
static struct open_range *not_deeper_than(const struct recorder *recorder, uintptr_t frame) {
  bool is_elsewhere = !recorder_owns_frame(recorder, frame);
  struct open_range *range = recorder->top;
  while (range->frame < frame && !(is_elsewhere && recorder_owns_frame(recorder, range->frame)))
    range = range->below;
  return range;
}

void jumps_return_to_frame(struct recorder *recorder, uintptr_t frame, uint64_t now) {
  leave_calls_above(recorder, not_deeper_than(recorder, frame), now);
}

/* An open range in the same frame is normally a caller that this call was inlined into. Right after
 * a jump it is taken for a sibling that the jump left. */
void jumps_notice_at_begin(struct recorder *recorder, const struct label_stats *stats,
                           uintptr_t frame, uint32_t call_address) {
  struct open_range *base = not_deeper_than(recorder, frame);
  while (recorder->jumped_at && base->frame == frame) base = base->below;
  if (base != recorder->top) leave_calls_above(recorder, base, clock_now());
  struct open_range *repeat = jumps_find_repeat(stats, frame, call_address);
  if (repeat) leave_calls_above(recorder, repeat->below, clock_now());
}

void jumps_exit(struct recorder *recorder, uint64_t now) {
  for (struct open_range *range = recorder->top, *below; (below = range->below); range = below) {
    if (range->kind != RANGE_CALL) continue;
    range->stats->totals.open_count++;
    stack_close(recorder, range, now);
  }
  suspend_markers_above(recorder, recorder->bottom, now, LEFT_BY_EXIT);
}
