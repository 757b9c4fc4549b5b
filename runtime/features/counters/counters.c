#include "features/counters/counters.h"

#include <errno.h>

#include "features/open_labels/open_labels.h"
#include "record/limits.h"
#include "record/sampler.h"

static NEVER_INLINE void *allocate(struct recorder *recorder, size_t size) {
  int saved_errno = errno;
  void *memory = arena_allocate(&recorder->arena, size);
  errno = saved_errno;
  if (!memory) limit_reached(LIMIT_MEMORY);
  return memory;
}

/* NULL if memory ran out. */
ALWAYS_INLINE struct counter_cell *add_to_cell(struct recorder *recorder, struct cell_key key,
                                               int128 amount) {
  struct counter_cell **slot = cells_slot(&recorder->cells, key), *cell = *slot;
  if (UNLIKELY(!cell)) {
    if (!(cell = allocate(recorder, sizeof *cell))) return NULL;
    *cell = (struct counter_cell){.key = key, .next = recorder->cells.first};
    SIGNAL_FENCE();
    *slot = recorder->cells.first = cell;
  }
  cell->amount += amount;
  return cell;
}

ALWAYS_INLINE struct cell_key key_here(struct recorder *recorder, uint32_t counter) {
  const struct context *here = recorder->sampler ? sampler_here(recorder->sampler) : NULL;
  return here && here->node
             ? (struct cell_key){here->path, here->node, counter}
             : (struct cell_key){path_of_open_labels(recorder), recorder->top->node, counter};
}

/* Made at the first count after the range's begin, when the running amount is still what it was
 * then. NULL if memory ran out. */
ALWAYS_INLINE struct call_count *call_count_of(struct recorder *recorder, struct open_range *range,
                                               uint32_t counter) {
  if (range->counts_token != range->token) range->counts_used = 0;
  range->counts_token = range->token;
  struct call_count **link = &range->counts;
  for (uint32_t left = range->counts_used; left--; link = &(*link)->next)
    if ((*link)->counter == counter) return *link;
  if (UNLIKELY(!*link) && !(*link = allocate(recorder, sizeof **link))) return NULL;
  **link = (struct call_count){0, recorder->cells.running[counter].amount, counter, (*link)->next};
  range->counts_used++;
  return *link;
}

void counts_add(struct recorder *recorder, uint32_t counter, int64_t amount) {
  struct counter_cells *cells = &recorder->cells;
  if (UNLIKELY(!cells->running) &&
      !(cells->running = allocate(recorder, (MAX_COUNTERS + 1) * sizeof *cells->running)))
    return;
  struct running_count *running = &cells->running[counter];
  running->path_version = 0;
  running->cell = add_to_cell(recorder, key_here(recorder, counter), amount);
  running->call = call_count_of(recorder, recorder->top, counter);
  for (struct open_range *range = recorder->top->below;
       range && range->token >= running->next_token && range->below; range = range->below)
    call_count_of(recorder, range, counter);
  running->amount += amount;
  running->next_token = recorder->next_token;
  running->token = recorder->top->token;
  if (UNLIKELY(!running->cell || !running->call)) return;
  if (!recorder->sampler || !sampler_untimed_node(recorder)) running->call->own += amount;
  SIGNAL_FENCE();
  running->path_version = recorder->path_version;
}

void counts_add_anew_and_release(struct recorder *recorder, uint32_t counter, int64_t amount) {
  counts_add(recorder, counter, amount);
  claim_release(recorder);
}

/* Counts of the ranges inside the call stay at their nodes, as their time does, so only the label's
 * total follows. */
static void add_call(struct recorder *recorder, int sign) {
  const struct open_range *range = recorder->top;
  const struct call_count *call = range->counts;
  for (uint32_t left = range->counts_token == range->token ? range->counts_used : 0; left--;
       call = call->next) {
    struct running_count *running = &recorder->cells.running[call->counter];
    int128 inside = running->amount - call->running_before - call->own;
    running->path_version = 0;
    add_to_cell(recorder, key_here(recorder, call->counter), sign * call->own);
    if (inside && !range->is_recursive)
      add_to_cell(
          recorder,
          (struct cell_key){path_extend(&empty_path, range->stats->label), NULL, call->counter},
          sign * inside);
  }
}

void counts_withdraw_call(struct recorder *recorder) { add_call(recorder, -1); }
void counts_restore_call(struct recorder *recorder) { add_call(recorder, 1); }
