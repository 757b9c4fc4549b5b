#include "record/calls.h"

#include <errno.h>

#include "process/schedule.h"
#include "record/boundary.h"
#include "record/claim.h"
#include "record/clock.h"
#include "record/jumps.h"
#include "record/suspended.h"

/* Whether a call at `frame` is inside the open one with its label, and not on another fiber. */
static bool recurses(const struct recorder *recorder, const struct label_stats *stats,
                     uintptr_t frame) {
  if (!stats->innermost || recorder_owns_frame(recorder, frame)) return stats->innermost;
  for (const struct open_range *range = recorder->top;; range = range->below) {
    if (!recorder_same_stack(recorder, range->frame, frame)) return false;
    if (range == stats->innermost) return true;
    frame = range->frame;
  }
}

static uint64_t open_call(struct label *label, struct opening opening, uintptr_t stack_position) {
  struct boundary boundary = boundary_open(stack_position, wait_for_flags(opening.token_flags));
  struct recorder *recorder = boundary.recorder;
  uint64_t token = 0;
  if (recorder) {
    jumps_notice_at_begin(recorder, label, opening.frame, opening.call_address);
    /* Made before the clock is read, so that a label's first call is not charged for it. */
    const struct label_stats *stats = tree_edge(&recorder->tree, recorder->top->node, label).stats;
    opening.is_recursive = recurses(recorder, stats, opening.frame);
    token = stack_open(recorder, label, opening, clock_now());
  } else {
    boundary_count_lost_call();
  }
  boundary_close(boundary);
  return token;
}

uint64_t calls_begin(struct label *label, struct opening opening, uintptr_t stack_position) {
  uint64_t token = control_is_recording() ? open_call(label, opening, stack_position) : 0;
  return label->is_step ? token | TOKEN_ENDS_STEP : token;
}

static NEVER_INLINE uint64_t begin_slowly(struct prof_abi_site *site, uintptr_t frame,
                                          uintptr_t call_address, uintptr_t stack_position) {
  struct opening opening = {RANGE_CALL, site->flags & TOKEN_NOSYNC, frame, call_address, false};
  return calls_begin(label_for_site(site), opening, stack_position);
}

/* Whether the stack shows no sign of a jump or a fiber. Inlined calls share their frame. */
ALWAYS_INLINE bool nests_plainly(const struct recorder *recorder, const struct label_stats *stats,
                                 uintptr_t frame, uintptr_t call_address) {
  if (UNLIKELY(recorder->top->frame < frame)) return false;
  return !stats->innermost ||
         (recorder_owns_frame(recorder, frame) && !jumps_find_repeat(stats, frame, call_address));
}

EXPORTED uint64_t prof_abi_begin(struct prof_abi_site *site, const void *frame) {
  struct recorder *recorder = claim_quickly(STACK_POSITION());
  if (LIKELY(recorder)) {
    const struct edge *edge = stack_ready_edge(recorder, label_of_known_site(site));
    if (LIKELY(edge)) {
      struct opening opening = {RANGE_CALL, site->flags & TOKEN_NOSYNC, (uintptr_t)frame,
                                CALL_ADDRESS(), edge->stats->innermost};
      uint64_t now = clock_counter();
      if (LIKELY(now < recorder->next_poll &&
                 nests_plainly(recorder, edge->stats, opening.frame, opening.call_address))) {
        uint64_t token = stack_count_and_push(recorder, edge, opening, now);
        claim_release(recorder);
        return token;
      }
    }
    claim_release(recorder);
  }
  return begin_slowly(site, (uintptr_t)frame, CALL_ADDRESS(), STACK_POSITION());
}

static bool is_current(const struct recorder *recorder, uint64_t token) {
  return token >= recorder->first_token && token < recorder->next_token;
}

static struct open_range *find_on_stack(const struct recorder *recorder, uint64_t token) {
  struct open_range *range = recorder->top;
  while (range && range->token != token) range = range->below;
  return range;
}

void calls_end(struct recorder *recorder, uint64_t token, uint64_t now) {
  if (token == TOKEN_EXCESS) stack_end_excess(recorder, now);
  if (!is_current(recorder, token)) return;
  struct open_range *range = suspended_find(recorder, token);
  if (range) {
    stack_advance(recorder, now);
    suspended_resume(recorder, range);
  } else {
    if (!(range = find_on_stack(recorder, token))) return;
    suspend_above(recorder, range, jumps_time_of_leaving(recorder, now));
    for (struct open_range *marker = recorder->top; marker != range; marker = marker->below)
      marker->frame = range->below->frame;
  }
  stack_close(recorder, range, now);
}

/* The fiber has moved since the call began. Whatever is above the call on its first thread belongs
 * to that thread, and stays open. */
static void end_on_other_recorder(struct recorder *owner, uint64_t token, uint64_t now) {
  int saved_errno = errno;
  struct pause pause;
  control_pause(&pause);
  if (control_wait_until_idle(&pause, owner) && owner->epoch == control_epoch() &&
      is_current(owner, token)) {
    struct open_range *range = suspended_find(owner, token);
    if (range)
      suspended_close(owner, range, now);
    else if ((range = find_on_stack(owner, token)))
      stack_close(owner, range, now);
  }
  control_resume(&pause);
  errno = saved_errno;
}

static void close_call(uint64_t token, uintptr_t stack_position) {
  struct boundary boundary = boundary_open(stack_position, wait_for_flags(token));
  uint64_t now = clock_now();
  if (boundary.recorder) calls_end(boundary.recorder, token, now);
  boundary_close(boundary);
  struct recorder *owner = threads_recorder_of_token(token);
  if (owner && owner != boundary.recorder) end_on_other_recorder(owner, token, now);
}

static NEVER_INLINE void end_slowly(uint64_t token, uintptr_t stack_position) {
  if (token != TOKEN_ENDS_STEP) close_call(token & ~(uint64_t)TOKEN_ENDS_STEP, stack_position);
  if (token & TOKEN_ENDS_STEP) schedule_step();
}

EXPORTED void prof_abi_end(uint64_t token) {
  struct recorder *recorder = claim_quickly(STACK_POSITION());
  if (LIKELY(recorder)) {
    uint64_t now = clock_counter();
    if (LIKELY(recorder->top->token == token && now < recorder->next_poll)) {
      stack_pop_and_release(recorder, now);
      return;
    }
    claim_release(recorder);
  }
  end_slowly(token, STACK_POSITION());
}
