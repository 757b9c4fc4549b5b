#include "record/calls.h"

#include <errno.h>

#include "base/clock.h"
#include "features/adaptive/adaptive.h"
#include "process/schedule.h"
#include "record/claim.h"
#include "record/fast_path.h"
#include "record/jumps.h"
#include "record/slow_path.h"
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

uint64_t calls_open(struct recorder *recorder, struct label *label, struct opening opening) {
  jumps_notice_at_begin(recorder, label, opening.frame, opening.call_address);
  opening.is_recursive = recurses(recorder, tree_stats(&recorder->tree, label), opening.frame);
  return stack_open(recorder, label, opening);
}

static uint64_t open_call(struct label *label, struct opening opening, uintptr_t stack_position) {
  struct boundary boundary = boundary_open(stack_position, wait_for_flags(opening.token_flags));
  uint64_t token = boundary.recorder ? calls_open(boundary.recorder, label, opening) : 0;
  if (!boundary.recorder) boundary_count_lost_call();
  boundary_close(boundary);
  return token;
}

uint64_t calls_begin(struct label *label, struct opening opening, uintptr_t stack_position) {
  uint64_t token = 0;
  if (control_is_recording() && (label->is_step || !sampler_skip(this_sampler, label, &token)))
    token = open_call(label, opening, stack_position);
  return label->is_step ? token | TOKEN_ENDS_STEP : token;
}

static NEVER_INLINE uint64_t begin_slowly(struct prof_abi_site *site, uintptr_t frame,
                                          uintptr_t call_address, uintptr_t stack_position) {
  struct opening opening = {RANGE_CALL, site->flags & TOKEN_NOSYNC, frame, call_address, false};
  return calls_begin(label_for_site(site), opening, stack_position);
}

/* Returns 0 if the slow path must serve. */
static uint64_t begin_sample(struct recorder *recorder, struct label *label,
                             struct opening opening) {
  struct sampler *sampler = recorder->sampler;
  const struct passage *passage = sampler_find(sampler, LOAD_RELAXED(sampler->cursor), label);
  if (!passage || !recorder->top->above ||
      !nests_plainly(recorder, passage->stats, opening.frame, opening.call_address) ||
      clock_now() >= recorder->next_poll)
    return 0;
  opening.is_recursive = true;
  return stack_open(recorder, label, opening);
}

static NEVER_INLINE uint64_t begin_less_quickly(struct prof_abi_site *site, uintptr_t frame,
                                                uintptr_t call_address, uintptr_t stack_position) {
  struct label *label = label_of_known_site(site);
  uint64_t token;
  if (sampler_skip(this_sampler, label, &token)) return token;
  struct recorder *recorder = claim_for_sampler(stack_position);
  if (recorder) {
    token = begin_sample(
        recorder, label,
        (struct opening){RANGE_CALL, site->flags & TOKEN_NOSYNC, frame, call_address, false});
    claim_release(recorder);
    if (token) return token;
  }
  return begin_slowly(site, frame, call_address, stack_position);
}

EXPORTED uint64_t prof_abi_begin(struct prof_abi_site *site, const void *frame) {
  struct recorder *recorder = claim_quickly(STACK_POSITION());
  uint64_t token;
  if (LIKELY(recorder && fast_begin(recorder, site, (uintptr_t)frame, &token))) return token;
  return begin_less_quickly(site, (uintptr_t)frame, CALL_ADDRESS(), STACK_POSITION());
}

uint64_t calls_begin_adaptively(struct prof_abi_site *site, const void *frame) {
  uint64_t token;
  if (LIKELY(sampler_skip_quickly(this_sampler, site, &token))) return token;
  return begin_less_quickly(site, (uintptr_t)frame, CALL_ADDRESS(), STACK_POSITION());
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
    /* Its untimed calls could not end under others. */
    if (recorder->sampler && range != recorder->top) estimates_keep_exact(recorder, range->stats);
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

static void end_untimed(uint64_t token, uintptr_t stack_position) {
  if (sampler_return(this_sampler, token)) return;
  struct boundary boundary = boundary_visit(stack_position);
  struct recorder *recorder = boundary.recorder;
  if (recorder && recorder->sampler) {
    struct open_range *call = recorder->top;
    while (call->kind == RANGE_MARKER) call = call->below;
    if (call->is_untimed && !((call->caller_cursor ^ token) >> 32)) {
      call->caller_cursor = token; /* a tag had it adopted */
      stack_close(recorder, call, recorder->last_event);
    } else {
      sampler_return_under_markers(recorder, token);
    }
  }
  boundary_close(boundary);
}

static bool end_sample(uint64_t token, uintptr_t stack_position) {
  struct recorder *recorder = claim_for_sampler(stack_position);
  bool has_ended = recorder && recorder->top->token == token && stack_close_sample(recorder);
  if (recorder) claim_release(recorder);
  return has_ended;
}

static NEVER_INLINE void end_slowly(uint64_t flagged_token, uintptr_t stack_position) {
  uint64_t token = flagged_token & ~(uint64_t)TOKEN_ENDS_STEP;
  if (token & TOKEN_UNTIMED)
    end_untimed(token, stack_position);
  else if (token && !end_sample(token, stack_position))
    close_call(token, stack_position);
  if (token != flagged_token) schedule_step();
}

EXPORTED void prof_abi_end(uint64_t token) {
  struct recorder *recorder = claim_quickly(STACK_POSITION());
  if (UNLIKELY(!recorder || !fast_end(recorder, token))) end_slowly(token, STACK_POSITION());
}

void calls_end_adaptively(uint64_t token) {
  if (UNLIKELY(!sampler_return(this_sampler, token))) end_slowly(token, STACK_POSITION());
}
