#include "record/stack.h"

#include <errno.h>

#include "base/clock.h"
#include "features/adaptive/adaptive.h"
#include "features/memory/memory.h"
#include "features/nvtx/nvtx.h"
#include "features/trace/events.h"
#include "record/control.h"
#include "record/limits.h"
#include "record/threads.h"

/* Under more overlapping markers than this, they keep their nodes: moving them all at each end
 * would take quadratic time and memory. */
enum { MOST_RANGES_TO_REHANG = 16 };

void stack_start(struct recorder *recorder) {
  recorder->bottom = (struct open_range){.node = &recorder->tree.root, .frame = UINTPTR_MAX};
  recorder->top = &recorder->bottom;
  recorder->path_version = 1;
  recorder->owed_bucket = &recorder->no_bucket;
}

static bool tracks_peaks(void) { return LOAD_RELAXED(control_mode) & MODE_PEAKS; }

/* Optional features learn here of each range that joins the stack or leaves it. Calls nest, so
 * NVTX can push and pop them; markers need not. */
static void announce_joining(struct recorder *recorder, bool is_new) {
  struct open_range *range = recorder->top;
  range->path_token = 0;
  if (tracks_peaks()) peaks_begin(recorder, range, is_new);
  if (nvtx && range->kind == RANGE_MARKER)
    range->nvtx_id = nvtx->begin(range->stats->label->text);
  else if (nvtx && recorder->thread)
    nvtx->push(range->stats->label->text);
}

static void end_in_nvtx(const struct recorder *recorder, const struct open_range *range) {
  if (nvtx && range->kind == RANGE_MARKER)
    nvtx->end(range->nvtx_id);
  else if (nvtx && recorder->thread && recorder->thread == this_thread)
    nvtx->pop();
}

/* A range that leaves from under others overlaps them. A timeline draws calls on their thread's
 * track, so it is the markers that move aside. */
static void note_overlap(const struct recorder *recorder, struct open_range *range) {
  if (range == recorder->top || range->overlapping_token == range->token) return;
  struct open_range *above = recorder->top;
  for (int count = 0;
       range->kind != RANGE_MARKER && above != range && count < MOST_RANGES_TO_REHANG;
       count++, above = above->below)
    above->overlapping_token = above->token;
  if (above != range) range->overlapping_token = range->token;
}

/* An estimate takes it that calls nest, and markers that overlap do not. */
static void keep_overlapping_exact(struct recorder *recorder, const struct open_range *leaving) {
  const struct open_range *range = recorder->top;
  for (int count = 0; range != leaving->below && count <= MOST_RANGES_TO_REHANG;
       count++, range = range->below)
    if (range->kind == RANGE_MARKER) estimates_keep_exact(recorder, range->stats);
}

static void announce_leaving(struct recorder *recorder, struct open_range *range) {
  end_in_nvtx(recorder, range);
  if (recorder->trace) note_overlap(recorder, range);
  if (range != recorder->top) recorder->path_version++;
  if (recorder->sampler && range == recorder->top) {
    STORE_RELAXED(recorder->sampler->cursor, range->caller_cursor);
  } else if (recorder->sampler) {
    range->above->caller_cursor = range->caller_cursor;
    keep_overlapping_exact(recorder, range);
  }
  if (tracks_peaks()) peaks_settle(recorder, range);
}

void stack_add_range(const struct open_range *range, struct tally *tally, uint64_t end) {
  if (range->is_untimed) return;
  uint64_t duration = range_add_to_total(range, tally, end);
  if (range->kind != RANGE_STRETCH) tally_add_duration(tally, duration, end);
  if (tracks_peaks()) peaks_add_to(range, tally, end);
}

void stack_store_and_release(struct recorder *recorder, struct tally *tally) {
  series_store(&tally->time, tally->arena);
  claim_release(recorder);
}

void stack_trace_pop_and_release(struct recorder *recorder, uint64_t now) {
  trace_range(recorder, recorder->top, max_u64(now, recorder->last_event));
  stack_pop_untraced_and_release(recorder, now);
}

void stack_recycle(struct recorder *recorder, struct open_range *range) {
  struct open_range *top = recorder->top;
  range->token = 0;
  range->below = top;
  range->above = top->above;
  if (range->above) range->above->below = range;
  top->above = range;
}

static bool make_spare_entry(struct recorder *recorder) {
  if (recorder->top->above) return true;
  struct open_range *spare = arena_allocate(&recorder->arena, sizeof *spare);
  if (spare) stack_recycle(recorder, spare);
  return spare;
}

/* The outer call of a recursive one may be untimed, and so not on the stack. */
static void prepare_sample(struct recorder *recorder, struct passage *passage,
                           struct opening *opening) {
  struct open_range *range = recorder->top->above;
  range->passage = opening->kind == RANGE_STRETCH ? NULL : passage;
  range->stands_for = range->passage ? estimates_begin_call(recorder->sampler, passage) : 0;
  range->is_untimed = false;
  range->long_time_before = recorder->sampler->long_time;
  opening->is_recursive |= passage && passage->is_recursive && passage->stats->has_skipped;
}

uint64_t stack_open(struct recorder *recorder, struct label *label, struct opening opening) {
  if (!make_spare_entry(recorder)) {
    limit_reached(LIMIT_MEMORY);
    stack_begin_excess(recorder, clock_now());
    return TOKEN_EXCESS;
  }
  struct sampler *sampler = recorder->sampler;
  struct passage *passage = sampler ? sampler_passage(recorder, label) : NULL;
  struct edge edge = passage ? (struct edge){.node = passage->node, .stats = passage->stats}
                             : tree_edge(&recorder->tree, recorder->top->node, label);
  if (opening.kind != RANGE_STRETCH) {
    tally_count(&edge.stats->tally);
    edge.node->count++;
  }
  opening.is_recursive = opening.is_recursive && edge.stats->innermost;
  if (sampler) prepare_sample(recorder, passage, &opening);
  uint64_t token = stack_push(recorder, &edge, opening, clock_now());
  if (sampler) sampler_enter(sampler, recorder->top, passage);
  announce_joining(recorder, true);
  return token;
}

/* The next range up with the same label, if any. */
static struct open_range *inner_of(const struct open_range *range) {
  struct open_range *inner = NULL;
  for (struct open_range *next = range->stats->innermost; next != range; next = next->outer)
    inner = next;
  return inner;
}

void stack_unlink(struct recorder *recorder, struct open_range *range) {
  announce_leaving(recorder, range);
  struct open_range *inner = inner_of(range);
  *(inner ? &inner->outer : &range->stats->innermost) = range->outer;
  if (recorder->top == range) recorder->top = range->below;
  if (range->above) range->above->below = range->below;
  range->below->above = range->above;
  SIGNAL_FENCE();
}

void stack_relink(struct recorder *recorder, struct open_range *range) {
  uint64_t token = range->token;
  stack_recycle(recorder, range);
  range->token = range->overlapping_token = token;
  range->outer = range->stats->innermost;
  range->stats->innermost = range;
  SIGNAL_FENCE();
  recorder->top = range;
  if (recorder->sampler) {
    estimates_keep_exact(recorder, range->stats); /* it is on a fiber */
    sampler_enter(recorder->sampler, range, sampler_passage(recorder, range->stats->label));
  }
  announce_joining(recorder, false);
}

void stack_rehang(struct recorder *recorder, struct open_range *base) {
  size_t count = 0;
  for (const struct open_range *range = recorder->top; range != base; range = range->below)
    if (++count > MOST_RANGES_TO_REHANG) return;
  for (struct open_range *range = base->above; count--; range = range->above)
    range->node = tree_edge(&recorder->tree, range->below->node, range->stats->label).node;
  if (recorder->sampler && recorder->top != base) sampler_place_from(recorder, base->above);
}

void stack_close(struct recorder *recorder, struct open_range *range, uint64_t now) {
  now = stack_advance(recorder, now);
  struct open_range *base = range->below, *inner = inner_of(range);
  struct tally *tally = &range->stats->tally;
  stack_unlink(recorder, range);
  stack_add_range(range, tally, now);
  trace_range(recorder, range, now);
  if (recorder->sampler) estimates_end_call(recorder, range, now);
  if (inner && inner->is_recursive && !range->is_recursive && !inner->is_untimed) {
    /* It outlives the outermost call, so the rest of its time belongs in the total. */
    inner->is_recursive = false;
    tally->total -= now - inner->start;
  }
  if (range->kind == RANGE_MARKER) recorder->open_markers--;
  stack_recycle(recorder, range);
  stack_rehang(recorder, base);
}

bool stack_close_sample(struct recorder *recorder) {
  uint64_t now = clock_now();
  if (now >= recorder->next_poll) return false;
  int saved_errno = errno;
  stack_close(recorder, recorder->top, now);
  errno = saved_errno;
  return true;
}

void stack_begin_excess(struct recorder *recorder, uint64_t now) {
  tally_count(&recorder->tree.other_stats.tally);
  if (recorder->excess_open++ == 0) recorder->excess_start = stack_advance(recorder, now);
}

void stack_add_excess(const struct recorder *recorder, struct tally *tally, uint64_t end) {
  tally->total += end - recorder->excess_start;
  tally_add_duration(tally, end - recorder->excess_start, end);
}

void stack_end_excess(struct recorder *recorder, uint64_t now) {
  if (!recorder->excess_open || --recorder->excess_open) return;
  stack_add_excess(recorder, &recorder->tree.other_stats.tally, stack_advance(recorder, now));
}

void stack_clear(struct recorder *recorder) {
  for (struct open_range *range = recorder->top; range->below; range = range->below) {
    end_in_nvtx(recorder, range);
    if (range->kind == RANGE_MARKER)
      plain_stats_of(range)->unrecorded_markers += 1 + range->unrecorded_markers;
  }
  recorder->top = &recorder->bottom;
  recorder->open_markers = recorder->excess_open = 0;
  sampler_forget_untimed(recorder);
  for (struct label_stats *stats = &recorder->tree.other_stats; stats; stats = stats->next) {
    stats->innermost = NULL;
    stats->unrecorded_markers += stats->excess_markers;
    stats->excess_markers = 0;
  }
}

void stack_repair(struct recorder *recorder) {
  /* Keep the spare entries as far as their links agree. */
  struct open_range *range = recorder->top;
  while (range->above && range->above->below == range) range = range->above;
  range->above = NULL;

  for (struct label_stats *stats = &recorder->tree.other_stats; stats; stats = stats->next)
    stats->innermost = NULL;
  for (range = recorder->top; range->below; range = range->below) range->below->above = range;
  recorder->open_markers = 0;
  while (range != recorder->top && range->above) {
    range = range->above;
    range->outer = range->stats->innermost;
    range->stats->innermost = range;
    recorder->open_markers += range->kind == RANGE_MARKER;
  }
}

void stack_adopt_untimed_call(struct recorder *recorder) {
  struct sampler *sampler = recorder->sampler;
  const struct node *node = sampler_untimed_node(recorder);
  if (!node || !make_spare_entry(recorder)) return;
  struct open_range *range = recorder->top->above;
  uint64_t cursor = LOAD_RELAXED(sampler->cursor);
  range->is_untimed = true;
  range->caller_cursor = (cursor & ~(uint64_t)UINT32_MAX) | sampler_here(sampler)->caller;
  stack_link(recorder,
             &(struct edge){.node = recorder->top->node,
                            .stats = tree_stats(&recorder->tree, node->label)},
             (struct opening){.kind = RANGE_CALL, .frame = recorder->top->frame});
  STORE_RELAXED(sampler->cursor, range->cursor = cursor_in_range(range, (uint32_t)cursor));
}
