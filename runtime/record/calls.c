#include "record/calls.h"

#include <errno.h>

#include "base/clock.h"
#include "config/options.h"
#include "record/control.h"
#include "record/jumps.h"
#include "record/observer.h"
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

/* A function that is marked, and whose call has a range around it too, takes that range over, so as
 * to count once. The caller's end then finds no range with its token. Returns the new token, or 0
 * if this is another call. */
static uint64_t take_over(struct recorder *recorder, const struct label_stats *stats,
                          struct range_begin begin) {
  struct open_range *range = recorder->top;
  if (!(range->token & TOKEN_AROUND_CALL) || begin.token_flags & TOKEN_AROUND_CALL ||
      range->stats != stats)
    return 0;
  begin.is_recursive = range->is_recursive;
  range_prepare(range, begin, clock_now());
  return range->token = (range->token & ~(uint64_t)TOKEN_FLAGS_OF_SITE) | begin.token_flags;
}

uint64_t calls_begin(struct prof_abi_site *site, struct range_begin begin,
                     uintptr_t stack_position) {
  struct label *label = label_for_site(site);
  if (label == &excluded_label) {
    __atomic_store_n(&site->idle_gate, 0, __ATOMIC_RELAXED);
    return 0;
  }
  uint64_t token = label->is_step ? TOKEN_ENDS_STEP : 0;
  if (!control_is_recording()) return token;
  begin.token_flags = site->flags & TOKEN_FLAGS_OF_SITE;
  if (begin.token_flags & TOKEN_AROUND_CALL && options.sync != SYNC_UNSET)
    begin.token_flags = TOKEN_AROUND_CALL;
  struct slow_path path = slow_path_enter(stack_position, !(begin.token_flags & TOKEN_NOSYNC));
  if (path.recorder) {
    const struct label_stats *stats = tree_stats(&path.recorder->tree, label);
    jumps_notice_at_begin(path.recorder, stats, begin.frame, begin.call_address);
    begin.is_recursive = recurses(path.recorder, stats, begin.frame);
    uint64_t taken = take_over(path.recorder, stats, begin);
    token = taken ? taken : token | stack_open(path.recorder, label, begin);
  } else {
    slow_path_count_lost_call();
  }
  slow_path_leave(path);
  return token;
}

static bool is_current(const struct recorder *recorder, uint64_t token) {
  return token >= recorder->first_token && token < recorder->next_token;
}

static struct open_range *find_on_stack(const struct recorder *recorder, uint64_t token) {
  struct open_range *range = stack_skip_markers(recorder->top);
  while (range->below && range->token != token) range = stack_skip_markers(range->below);
  return range->below ? range : NULL;
}

void calls_close(struct recorder *recorder, uint64_t token, uint64_t now) {
  if (token == TOKEN_EXCESS) stack_end_excess(recorder, now);
  if (!is_current(recorder, token)) return;
  struct open_range *range = suspended_find(recorder, token);
  if (range) {
    suspended_resume(recorder, range, now);
  } else {
    if (!(range = find_on_stack(recorder, token))) return;
    if (range != stack_skip_markers(recorder->top))
      suspend_above(recorder, range, jumps_time_of_leaving(recorder, now));
    stack_pass_frame_up(recorder, range);
  }
  stack_close(recorder, range, now);
}

/* Ends a call whose fiber has moved to another thread since it began. The ranges above it on the
 * first thread's stack belong to that thread, so they stay open. */
static void close_on_other_recorder(struct recorder *owner, uint64_t token, uint64_t now) {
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

void calls_end(uint64_t token, uintptr_t stack_position) {
  bool ends_step = token & TOKEN_ENDS_STEP;
  if ((token &= ~(uint64_t)TOKEN_ENDS_STEP)) {
    struct slow_path path = slow_path_enter(stack_position, !(token & TOKEN_NOSYNC));
    uint64_t now = clock_now();
    if (path.recorder) calls_close(path.recorder, token, now);
    slow_path_leave(path);
    struct recorder *owner = recorders_find(token);
    if (owner && owner != path.recorder) close_on_other_recorder(owner, token, now);
  }
  if (ends_step) NOTIFY(step_label_ended);
}
