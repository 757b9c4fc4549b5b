#include "record/markers.h"

#include "base/clock.h"
#include "base/standard_error.h"
#include "process/schedule.h"
#include "record/claim.h"
#include "record/limits.h"
#include "record/slow_path.h"
#include "record/stack.h"
#include "record/suspended.h"

static struct open_range *innermost_marker(const struct recorder *recorder,
                                           const struct label_stats *stats) {
  struct open_range *range = stats->has_tags ? recorder->top : stats->innermost;
  if (stats->has_tags)
    while (range && (range->kind != RANGE_MARKER || plain_stats_of(range) != stats))
      range = range->below;
  else
    while (range && range->kind != RANGE_MARKER) range = range->outer;
  return range;
}

/* A begin that is not recorded must still take the next end of its label. */
static uint64_t *unrecorded_markers(const struct recorder *recorder, struct label_stats *stats) {
  struct open_range *marker = innermost_marker(recorder, stats);
  return marker ? &marker->unrecorded_markers : &stats->unrecorded_markers;
}

ALWAYS_INLINE struct opening marker_opening(const struct recorder *recorder, bool is_recursive) {
  return (struct opening){
      .kind = RANGE_MARKER, .frame = recorder->top->frame, .is_recursive = is_recursive};
}

static void open_marker(struct recorder *recorder, struct label *label) {
  if (recorder->open_markers >= MAX_OPEN_MARKERS) {
    limit_reached(LIMIT_OPEN_MARKERS);
    stack_begin_excess(recorder, clock_now());
  } else {
    if (stack_open(recorder, label, marker_opening(recorder, true)) != TOKEN_EXCESS) return;
  }
  tree_stats(&recorder->tree, label)->excess_markers++;
}

/* While recording is off, the markers of a label that was never recorded need no following. Returns
 * the gate under which that holds, or 0. */
static uint32_t gate_if_idle(struct label *label) {
  uint32_t gate = atomic_load(&control_gate);
  bool is_followed = gate & GATE_RECORDING || label->is_step;
  return is_followed || atomic_load(&label->has_recorded_marker) ? 0 : gate;
}

static void begin_marker(struct label *label, uintptr_t stack_position) {
  /* Set before the gate is read again, so that no thread finds the label idle while one is open. */
  if (!LOAD_RELAXED(label->has_recorded_marker)) atomic_store(&label->has_recorded_marker, true);
  bool is_recorded = atomic_load(&control_gate) & GATE_RECORDING;
  struct boundary boundary = boundary_open(stack_position, is_recorded ? WAIT_FOR_DEVICE : NO_WAIT);
  if (!boundary.recorder) {
    STORE_RELAXED(label->has_unseen_begin, true);
    if (is_recorded) boundary_count_lost_call();
  } else if (is_recorded) {
    open_marker(boundary.recorder, label);
  } else {
    ++*unrecorded_markers(boundary.recorder, tree_stats(&boundary.recorder->tree, label));
  }
  boundary_close(boundary);
}

enum pairing { PAIRED, UNPAIRED, NEEDS_WAIT };

static enum pairing pair_end(struct recorder *recorder, struct label *label, bool has_waited) {
  uint64_t now = clock_now();
  struct label_stats *stats = tree_stats(&recorder->tree, label);
  struct open_range *marker = innermost_marker(recorder, stats);
  uint64_t *unrecorded = unrecorded_markers(recorder, stats);
  if (*unrecorded) {
    --*unrecorded;
  } else if (stats->excess_markers) {
    stats->excess_markers--;
    stack_end_excess(recorder, now);
  } else {
    struct open_range *left = marker ? NULL : suspended_find_marker(recorder, stats);
    if (!marker && !left) return UNPAIRED;
    if (!has_waited) return NEEDS_WAIT;
    if (marker)
      stack_close(recorder, marker, now);
    else
      suspended_close(recorder, left, now);
  }
  return PAIRED;
}

/* Returns false for an end that surely had no begin. */
static bool end_marker(struct label *label, uintptr_t stack_position) {
  enum pairing pairing = NEEDS_WAIT;
  /* While recording is off, wait for the device only if a recorded marker turns out to be open. */
  for (bool waits = control_is_recording(); pairing == NEEDS_WAIT; waits = true) {
    struct boundary boundary = boundary_open(stack_position, waits ? WAIT_FOR_DEVICE : NO_WAIT);
    pairing = boundary.recorder ? pair_end(boundary.recorder, label, waits) : PAIRED;
    boundary_close(boundary);
  }
  if (pairing == PAIRED && label->is_step) schedule_step();
  return pairing == PAIRED || LOAD_RELAXED(label->has_unseen_begin) || label == &other_label;
}

void markers_begin_text(const char *text) {
  struct label *label = label_for_text(text, NULL, 0);
  if (!label) label = control_is_recording() ? label_for_excess() : &other_label;
  if (gate_if_idle(label))
    STORE_RELAXED(label->has_unseen_begin, true);
  else
    begin_marker(label, STACK_POSITION());
}

void markers_end_text(const char *text) {
  struct label *label = label_for_text(text, NULL, 0);
  if (!label) label = &other_label;
  if (!gate_if_idle(label) && !end_marker(label, STACK_POSITION()) &&
      first_time(&label->warned_of_end))
    warn("prof_end(\"%s\") has no begin on this thread, and is ignored; use a span to end a range "
         "on another thread",
         label->text);
}

static NEVER_INLINE void mark_slowly(struct prof_abi_site *site, uintptr_t stack_position) {
  struct label *label = label_for_site(site);
  bool is_end = site->flags & PROF_ABI_SITE_MARKER_END;
  uint32_t idle_gate = gate_if_idle(label);
  if (idle_gate) {
    if (!is_end) STORE_RELAXED(label->has_unseen_begin, true);
    __atomic_store_n(&site->idle_gate, idle_gate, __ATOMIC_RELAXED);
  } else if (!is_end) {
    begin_marker(label, stack_position);
  } else if (!end_marker(label, stack_position) &&
             !(__atomic_fetch_or(&site->notes, SITE_WARNED, __ATOMIC_RELAXED) & SITE_WARNED)) {
    warn("%s:%lu: the end of \"%s\" has no begin on this thread, and is ignored; check the label",
         site->file, (unsigned long)site->line, label->text);
  }
}

/* These two end the claim if they succeed. */
ALWAYS_INLINE bool begin_quickly(struct recorder *recorder, const struct prof_abi_site *site) {
  const struct edge *edge = stack_ready_edge(recorder, site);
  if (UNLIKELY(!edge || !LOAD_RELAXED(edge->label->has_recorded_marker) ||
               !control_is_recording() || recorder->open_markers >= MAX_OPEN_MARKERS))
    return false;
  uint64_t now = clock_counter();
  if (UNLIKELY(now >= recorder->next_poll)) return false;
  stack_count_and_push(recorder, edge, marker_opening(recorder, edge->stats->innermost), now);
  claim_release(recorder);
  return true;
}

ALWAYS_INLINE bool is_plain_marker_of(const struct open_range *top, const struct label *label) {
  return top->kind == RANGE_MARKER && top->stats->label == label && !top->unrecorded_markers &&
         !top->stats->excess_markers;
}

ALWAYS_INLINE bool end_quickly(struct recorder *recorder, const struct label *label) {
  uint64_t now = clock_counter();
  if (UNLIKELY(!is_plain_marker_of(recorder->top, label) || now >= recorder->next_poll))
    return false;
  recorder->open_markers--;
  stack_pop_and_release(recorder, now);
  return true;
}

/* An untimed marker is on the stack, since nothing else could pair it with its end. */
ALWAYS_INLINE bool begin_untimed(struct recorder *recorder, const struct prof_abi_site *site) {
  struct sampler *sampler = this_sampler;
  struct open_range *range = recorder->top->above;
  const struct label *label = label_of_known_site(site);
  if (UNLIKELY(!label || !range || !LOAD_RELAXED(label->has_recorded_marker) ||
               !control_is_recording() || recorder->open_markers >= MAX_OPEN_MARKERS))
    return false;
  const struct passage *passage = sampler_admit(sampler, site);
  if (UNLIKELY(!passage)) return false;
  range->is_untimed = true;
  stack_link(recorder, &(struct edge){.node = recorder->top->node, .stats = passage->stats},
             marker_opening(recorder, passage->is_recursive));
  sampler_enter(sampler, range, passage);
  return true;
}

static NEVER_INLINE void begin_adaptively(struct prof_abi_site *site) {
  struct recorder *recorder = claim_for_sampler(STACK_POSITION());
  bool has_begun = LIKELY(recorder) && begin_untimed(recorder, site);
  if (LIKELY(recorder)) claim_release(recorder);
  if (UNLIKELY(!has_begun)) mark_slowly(site, STACK_POSITION());
}

static NEVER_INLINE void end_sample_and_release(struct recorder *recorder,
                                                struct prof_abi_site *site) {
  bool has_ended =
      is_plain_marker_of(recorder->top, label_of_known_site(site)) && stack_close_sample(recorder);
  claim_release(recorder);
  if (!has_ended) mark_slowly(site, STACK_POSITION());
}

ALWAYS_INLINE void end_and_release(struct recorder *recorder, struct prof_abi_site *site) {
  struct open_range *top = recorder->top;
  if (UNLIKELY(!top->is_untimed || !is_plain_marker_of(top, label_of_known_site(site)))) {
    end_sample_and_release(recorder, site);
    return;
  }
  recorder->open_markers--;
  recorder->top = top->below;
  SIGNAL_FENCE();
  top->stats->innermost = top->outer;
  top->token = 0;
  STORE_RELAXED(this_sampler->cursor, top->caller_cursor);
  claim_release(recorder);
}

void markers_mark_adaptively(struct prof_abi_site *site) {
  if (!(site->flags & PROF_ABI_SITE_MARKER_END)) {
    begin_adaptively(site);
    return;
  }
  struct recorder *recorder = claim_for_sampler(STACK_POSITION());
  if (LIKELY(recorder))
    end_and_release(recorder, site);
  else
    mark_slowly(site, STACK_POSITION());
}

EXPORTED void prof_abi_marker(struct prof_abi_site *site) {
  struct recorder *recorder = claim_quickly(STACK_POSITION());
  if (LIKELY(recorder)) {
    const struct label *label = label_of_known_site(site);
    bool is_done = site->flags & PROF_ABI_SITE_MARKER_END ? end_quickly(recorder, label)
                                                          : begin_quickly(recorder, site);
    if (LIKELY(is_done)) return;
    claim_release(recorder);
  }
  markers_mark_adaptively(site);
}
