#include "record/stack.h"

#include "base/clock.h"
#include "record/observer.h"

/* If more markers than this outlive the range around them, they keep their tree nodes. Moving them
 * all at each end would take quadratic time and memory. */
enum { MOST_RANGES_TO_REPARENT = 16 };

void range_add_to(const struct open_range *range, struct totals *totals, uint64_t end) {
  uint64_t duration = range_elapsed(range, end);
  range_add_to_total(range, totals, duration);
  if (range->kind != RANGE_COROUTINE) totals_add_duration(totals, duration, end);
}

void stack_recycle(struct recorder *recorder, struct open_range *range) {
  struct open_range *top = recorder->top;
  ASSERT(range != top);
  range->below = top;
  range->above = top->above;
  if (range->above) range->above->below = range;
  SIGNAL_FENCE();
  top->above = range;
}

uint64_t stack_open(struct recorder *recorder, struct label *label, struct range_begin begin) {
  recorder->jumped_at = 0;
  if (!recorder->top->above) {
    struct open_range *spare = ALLOCATE_WITH_SLOTS(&recorder->arena, struct open_range, PER_RANGE);
    if (!spare) {
      stack_begin_excess(recorder, clock_now());
      return TOKEN_EXCESS;
    }
    stack_recycle(recorder, spare);
  }
  struct edge edge = tree_edge(&recorder->tree, recorder->top->node, label);
  if (begin.kind != RANGE_COROUTINE) {
    totals_count(&edge.stats->totals);
    edge.node->count++;
  }
  begin.is_recursive = begin.is_recursive && edge.stats->innermost;
  range_prepare(recorder->top->above, begin, clock_now());
  uint64_t token = stack_push(recorder, recorder->top->above, &edge, begin.kind, begin.token_flags);
  NOTIFY_WATCHING(joined, recorder, recorder->top, true);
  return token;
}

static struct open_range *next_down(const struct open_range *marker) {
  const struct shortcut *shortcut = &marker->shortcut;
  return shortcut->from_token == marker->token && shortcut->to->token == shortcut->to_token
             ? shortcut->to
             : marker->below;
}

struct open_range *stack_skip_markers(struct open_range *range) {
  if (range->kind != RANGE_MARKER) return range;
  struct open_range *lowest = range;
  while (next_down(lowest)->kind == RANGE_MARKER) lowest = next_down(lowest);
  for (struct open_range *next; range != lowest; range = next) {
    next = next_down(range);
    range->shortcut.to = lowest;
    range->shortcut.to_token = lowest->token;
    SIGNAL_FENCE();
    range->shortcut.from_token = range->token;
  }
  return lowest->below;
}

/* Only the nearest markers get it. The others keep a frame that is too deep, which sends the next
 * call under them to the slow path, and that corrects them. */
void stack_pass_frame_up(struct recorder *recorder, const struct open_range *call) {
  struct open_range *marker = recorder->top;
  for (int left = MOST_RANGES_TO_REPARENT; left-- && marker != call; marker = marker->below)
    marker->frame = call->below->frame;
}

/* The next range up with the same label, if any. */
static struct open_range *inner_of(const struct open_range *range) {
  struct open_range *inner = NULL;
  for (struct open_range *next = range->stats->innermost; next != range; next = next->outer) {
    ASSERT(next);
    inner = next;
  }
  return inner;
}

/* Gives the range's node its Self time until `now`, before `successor` takes that node's place. A
 * later end will charge `successor` with a whole duration, which includes time from before `now`,
 * so the same amount is taken from it here. */
static void settle_self(const struct recorder *recorder, const struct open_range *range,
                        struct node *successor, uint64_t now) {
  uint64_t ticks = range_elapsed(range, now);
  if (range != recorder->top) ticks -= range_elapsed(range->above, now);
  successor->self -= ticks;
  range->node->self += ticks;
}

void stack_unlink(struct recorder *recorder, struct open_range *range, uint64_t now) {
  ASSERT(range != recorder->bottom && range->below->above == range);
  NOTIFY_WATCHING(leaving, recorder, range, now);
  settle_self(recorder, range, range->below->node, now);
  recorder->unlinked_at = now;
  struct open_range *inner = inner_of(range);
  NOTIFY(unlinking, recorder, range, inner);
  *(inner ? &inner->outer : &range->stats->innermost) = range->outer;
  if (recorder->top == range)
    recorder->top = range->below;
  else
    recorder->stack_version++;
  if (range->above) range->above->below = range->below;
  range->below->above = range->above;
  recorder->open_markers -= range->kind == RANGE_MARKER;
  SIGNAL_FENCE();
}

void stack_relink(struct recorder *recorder, struct open_range *range, uint64_t now) {
  ASSERT(range->kind != RANGE_MARKER);
  stack_recycle(recorder, range);
  /* Its end will move its whole duration from the node below to its own. The part until now is
   * already settled, or was spent suspended, so cancel that in advance. */
  range->node->self -= range_elapsed(range, now);
  range->below->node->self += range_elapsed(range, now);
  range->outer = range->stats->innermost;
  range->stats->innermost = range;
  recorder->stack_version++;
  SIGNAL_FENCE();
  recorder->top = range;
  NOTIFY_WATCHING(joined, recorder, range, false);
}

void stack_reparent(struct recorder *recorder, struct open_range *base, uint64_t now) {
  size_t count = 0;
  for (const struct open_range *range = recorder->top; range != base; range = range->below)
    if (++count > MOST_RANGES_TO_REPARENT) return;
  for (struct open_range *range = base->above; count--; range = range->above) {
    struct node *node = tree_edge(&recorder->tree, range->below->node, range->stats->label).node;
    settle_self(recorder, range, node, now);
    range->node = node;
  }
}

void stack_move_to(struct recorder *recorder, struct node *node) {
  struct open_range *bottom = recorder->bottom;
  uint64_t now = recorder->top == bottom ? 0 : clock_now();
  uint64_t ticks = now ? range_elapsed(bottom->above, now) : 0;
  bottom->node->self -= ticks;
  node->self += ticks;
  bottom->node = node;
  recorder->stack_version++;
  stack_reparent(recorder, bottom, now);
}

void stack_close(struct recorder *recorder, struct open_range *range, uint64_t now) {
  struct open_range *base = range->below, *inner = inner_of(range);
  struct totals *totals = &range->stats->totals;
  recorder->jumped_at = 0;
  stack_unlink(recorder, range, now);
  range_add_to(range, totals, now);
  NOTIFY_WATCHING(closed, recorder, range, now, false);
  if (inner && inner->is_recursive && !range->is_recursive) {
    /* The inner range is now the label's outermost, so its end will add its whole duration to the
     * total. The part until now has just been added, so take that off. */
    inner->is_recursive = false;
    totals->total -= range_elapsed(inner, now);
  }
  if (range->kind == RANGE_MARKER) range->token = 0; /* no shortcut may lead to it */
  stack_recycle(recorder, range);
  stack_reparent(recorder, base, now);
}

/* When the latest range left the stack. One that ended on the fast path is the first spare entry.
 */
static uint64_t latest_end(const struct recorder *recorder) {
  const struct open_range *spare = recorder->top->above;
  return max_u64(recorder->unlinked_at,
                 spare && spare->stats ? spare->stats->totals.time.last_at : 0);
}

void stack_relabel(struct recorder *recorder, struct label *label) {
  struct open_range *range = recorder->top;
  ASSERT(range != recorder->bottom && range->kind != RANGE_COROUTINE);
  struct edge edge = tree_edge(&recorder->tree, range->below->node, label);
  if (edge.stats == range->stats || edge.stats->label != label) return;
  if (!edge.stats->original) {
    struct label_stats *original = edge.stats->original = range_original_stats(range);
    edge.stats->next_relabelled = original->first_relabelled;
    SIGNAL_FENCE();
    original->first_relabelled = edge.stats;
  }
  range->stats->totals.count--;
  totals_count(&edge.stats->totals);
  if (range->node->count) {
    range->node->count--;
    edge.node->count++;
  }
  /* Ranges that began inside it stay under the old node, and so must the time until they ended. */
  settle_self(recorder, range, edge.node, latest_end(recorder));
  range->stats->innermost = range->outer;
  range->outer = edge.stats->innermost;
  range->is_recursive = range->outer != NULL;
  range->stats = edge.stats;
  range->node = edge.node;
  edge.stats->innermost = range;
}

void stack_begin_excess(struct recorder *recorder, uint64_t now) {
  totals_count(&recorder->tree.other_stats->totals);
  if (recorder->excess_open++ == 0) recorder->excess_start = now;
}

void stack_add_excess(const struct recorder *recorder, struct totals *totals, uint64_t end) {
  uint64_t duration = max_u64(end, recorder->excess_start) - recorder->excess_start;
  totals->total += duration;
  totals_add_duration(totals, duration, end);
}

void stack_end_excess(struct recorder *recorder, uint64_t now) {
  if (recorder->excess_open && !--recorder->excess_open)
    stack_add_excess(recorder, &recorder->tree.other_stats->totals, now);
}

void stack_clear(struct recorder *recorder) {
  for (struct open_range *range = recorder->top; range->below; range = range->below)
    if (range->kind == RANGE_MARKER)
      range_original_stats(range)->unrecorded_markers += 1 + range->unrecorded_markers;
  recorder->has_unseen_markers = true;
  recorder->top = recorder->bottom;
  recorder->open_markers = recorder->excess_open = recorder->jumped_at = 0;
  for (struct label_stats *stats = recorder->tree.other_stats; stats; stats = stats->next) {
    stats->innermost = NULL;
    stats->unrecorded_markers += stats->excess_markers;
    stats->excess_markers = 0;
  }
}

/* A recorder that many threads have had may know many labels, so they are not visited for nothing.
 */
void stack_forget_unseen_markers(struct recorder *recorder) {
  if (!recorder->has_unseen_markers) return;
  for (struct label_stats *stats = recorder->tree.other_stats; stats; stats = stats->next)
    stats->unrecorded_markers = stats->excess_markers = 0;
  recorder->has_unseen_markers = false;
}

void stack_repair(struct recorder *recorder) {
  /* Keep the spare entries as far as their links agree. */
  struct open_range *range = recorder->top;
  while (range->above && range->above->below == range) range = range->above;
  range->above = NULL;

  for (struct label_stats *stats = recorder->tree.other_stats; stats; stats = stats->next)
    stats->innermost = NULL;
  for (range = recorder->top; range->below; range = range->below) range->below->above = range;
  recorder->open_markers = 0;
  while (range != recorder->top && range->above) {
    range = range->above;
    range->shortcut.from_token = 0;
    range->outer = range->stats->innermost;
    range->stats->innermost = range;
    recorder->open_markers += range->kind == RANGE_MARKER;
  }
}
