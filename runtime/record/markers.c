#include "record/markers.h"

#include "base/clock.h"
#include "base/standard_error.h"
#include "record/control.h"
#include "record/observer.h"
#include "record/slow_path.h"
#include "record/stack.h"
#include "record/suspended.h"

static struct open_range *innermost_filed_under(const struct label_stats *stats) {
  struct open_range *range = stats->innermost;
  while (range && range->kind != RANGE_MARKER) range = range->outer;
  return range;
}

/* Of those that began with this label, whatever they are filed under now. */
static struct open_range *innermost_marker(const struct recorder *recorder,
                                           const struct label_stats *stats) {
  struct open_range *found = recorder->top;
  if (found->kind == RANGE_MARKER && range_original_stats(found) == stats) return found;
  found = innermost_filed_under(stats);
  for (stats = stats->first_relabelled; stats; stats = stats->next_relabelled) {
    struct open_range *marker = innermost_filed_under(stats);
    if (marker && (!found || marker->token > found->token)) found = marker;
  }
  return found;
}

/* A begin made while recording is off must still absorb the next end of its label, or that end
 * would close an outer marker. Returns the count of such begins that applies now. */
static uint64_t *unrecorded_markers(const struct recorder *recorder, struct label_stats *stats) {
  struct open_range *marker = innermost_marker(recorder, stats);
  return marker ? &marker->unrecorded_markers : &stats->unrecorded_markers;
}

static void open_marker(struct recorder *recorder, struct label *label, uint32_t call_address) {
  static struct limit limit = {
      .most = MAX_OPEN_MARKERS, "markers open on one thread", "look for a begin with no end"};
  struct range_begin begin = {RANGE_MARKER, .frame = recorder->top->frame,
                              .call_address = call_address, .is_recursive = true};
  if (recorder->open_markers >= limit.most) {
    limit_reached(&limit);
    stack_begin_excess(recorder, clock_now());
  } else if (stack_open(recorder, label, begin) != TOKEN_EXCESS) {
    return;
  }
  recorder->has_unseen_markers = true;
  tree_stats(&recorder->tree, label)->excess_markers++;
}

/* An excluded label has no markers to pair, nor has one that was never recorded while recording is
 * off. In those cases this returns the gate's value, which the site keeps so as to skip its calls
 * until the gate changes. Otherwise it returns 0. */
static uint32_t gate_if_idle(struct label *label) {
  uint32_t gate = atomic_load(&control_gate);
  bool is_followed = (gate & GATE_RECORDING && label != &excluded_label) || label->is_step;
  return is_followed || atomic_load(&label->has_recorded_marker) ? 0 : gate;
}

static void begin_marker(struct label *label, bool may_wait, uint32_t call_address,
                         uintptr_t stack_position) {
  /* Set this before reading the gate again. Otherwise gate_if_idle, on another thread, could turn
   * off a site of this label while a recorded marker is open. */
  if (!LOAD_RELAXED(label->has_recorded_marker)) atomic_store(&label->has_recorded_marker, true);
  bool is_recorded = atomic_load(&control_gate) & GATE_RECORDING;
  struct slow_path path = slow_path_enter(stack_position, may_wait && is_recorded);
  if (!path.recorder) {
    STORE_RELAXED(label->has_unseen_begin, true);
    if (is_recorded) slow_path_count_lost_call();
  } else if (is_recorded) {
    open_marker(path.recorder, label, call_address);
  } else {
    path.recorder->has_unseen_markers = true;
    ++*unrecorded_markers(path.recorder, tree_stats(&path.recorder->tree, label));
  }
  slow_path_leave(path);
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
static bool end_marker(struct label *label, bool may_wait, uintptr_t stack_position) {
  enum pairing pairing = NEEDS_WAIT;
  /* A device wait is wasted on an end that closes nothing. So while recording is off, first try
   * without one, and repeat with it if a recorded marker turns out to be open. */
  for (bool waits = control_is_recording(); pairing == NEEDS_WAIT; waits = true) {
    struct slow_path path = slow_path_enter(stack_position, may_wait && waits);
    pairing = path.recorder ? pair_end(path.recorder, label, waits) : PAIRED;
    slow_path_leave(path);
  }
  if (pairing == PAIRED && label->is_step) NOTIFY(step_label_ended);
  return pairing == PAIRED || LOAD_RELAXED(label->has_unseen_begin) || label == other_label;
}

static void warn_of_lone_end(struct prof_abi_site *site, struct label *label) {
  if (!site->file && first_time(&label->warned_of_end))
    warn("prof_end(\"%s\") has no begin on this thread, and is ignored; use a span to end a range "
         "on another thread",
         label->text);
  if (site->file && !(__atomic_fetch_or(&site->notes, SITE_WARNED, __ATOMIC_RELAXED) & SITE_WARNED))
    warn("%s:%lu: the end of \"%s\" has no begin on this thread, and is ignored; check the label",
         site->file, (unsigned long)site->line, label->text);
}

void markers_mark(struct prof_abi_site *site, uint32_t call_address, uintptr_t stack_position) {
  struct label *label = label_for_site(site);
  bool is_end = site->flags & PROF_ABI_SITE_MARKER_END;
  bool may_wait = !(site->flags & PROF_ABI_SITE_NOSYNC);
  uint32_t idle_gate = gate_if_idle(label);
  if (idle_gate) {
    if (!is_end && !LOAD_RELAXED(label->has_unseen_begin))
      STORE_RELAXED(label->has_unseen_begin, true);
    __atomic_store_n(&site->idle_gate, idle_gate, __ATOMIC_RELAXED);
  } else if (!is_end) {
    begin_marker(label, may_wait, call_address, stack_position);
  } else if (!end_marker(label, may_wait, stack_position)) {
    warn_of_lone_end(site, label);
  }
}
