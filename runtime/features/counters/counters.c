#include "features/counters/counters.h"

#include <string.h>

#include "features/counters/names.h"
#include "features/open_labels/label_sums.h"
#include "features/open_labels/open_labels.h"
#include "record/claim.h"
#include "record/observer.h"
#include "record/slow_path.h"
#include "record/stack.h"
#include "snapshot/snapshot.h"

/* What a thread has counted of one counter, at one tree node, with one set of labels open. */
struct cell {
  int128 amount;
  struct cell_key {
    struct open_labels labels;
    const struct node *node; /* NULL: the amount corrects the total of the list's one label */
    uint32_t counter;
  } key;
  struct cell *next; /* of the same thread */
  struct cell *children[2];
};

/* What one open range has counted of one counter, in case it is relabelled. It is valid while
 * `token` is the range's, and is reused by later ranges in the same entry of the stack. */
struct call_count {
  int128 own, running_before;
  uint64_t token;
  uint32_t counter;
  struct call_count *next_used;
  struct call_count *children[2]; /* in a trie, by the counter's bits */
};

/* A range's slot. `used` lists the valid entries while `token` is the range's. */
struct call_counts {
  uint64_t token;
  struct call_count *root, *used;
};

/* What a thread knows of one counter. */
struct running_count {
  int128 amount;
  uint64_t next_token; /* the recorder's, at the last count */
  /* A cache: `cell` and `call` are valid while the innermost range's token and the stack's version
   * equal these. */
  uint64_t token, stack_version;
  struct cell *cell;
  struct call_count *call;
};

enum { ROOT_BITS = 6 };

/* A recorder's slot. The cells form hash tries, which are never rebuilt, so a signal handler may
 * jump out at any point. */
struct thread_counts {
  struct running_count *running; /* for each counter; NULL until the first count */
  struct cell *first, *roots[1 << ROOT_BITS];
};

extern HIDDEN struct observer counters_observer;

ALWAYS_INLINE struct thread_counts *counts_of(const struct recorder *recorder) {
  return SLOT(counters_observer, PER_RECORDER, recorder);
}

/* NULL if memory ran out. */
static struct cell *add_to_cell(struct recorder *recorder, struct cell_key key, int128 amount) {
  struct thread_counts *counts = counts_of(recorder);
  uint64_t bits = hash_mix((uintptr_t)key.labels.begun * 31 + (uintptr_t)key.labels.ended * 61 +
                           (uintptr_t)key.node + key.counter);
  struct cell **link = &counts->roots[bits >> (64 - ROOT_BITS)], *cell;
  for (bits <<= ROOT_BITS; (cell = *link); link = &cell->children[bits >> 63], bits <<= 1)
    if (cell->key.labels.begun == key.labels.begun && cell->key.labels.ended == key.labels.ended &&
        cell->key.node == key.node && cell->key.counter == key.counter)
      break;
  if (UNLIKELY(!cell)) {
    if (!(cell = record_allocate(&recorder->arena, sizeof *cell))) return NULL;
    *cell = (struct cell){.key = key, .next = counts->first};
    SIGNAL_FENCE();
    *link = counts->first = cell;
  }
  cell->amount += amount;
  return cell;
}

static struct cell_key key_here(struct recorder *recorder, uint32_t counter) {
  return (struct cell_key){open_labels(recorder), recorder->top->node, counter};
}

static struct call_counts *call_counts_of(const struct open_range *range) {
  struct call_counts *calls = SLOT(counters_observer, PER_RANGE, range);
  if (calls->token != range->token) calls->used = NULL;
  calls->token = range->token;
  return calls;
}

/* Finds or makes the range's entry for a counter. A new one notes the thread's running amount,
 * which has not changed since the range began. NULL if memory ran out. */
static struct call_count *call_count_of(struct recorder *recorder, struct open_range *range,
                                        uint32_t counter) {
  struct call_counts *calls = call_counts_of(range);
  struct call_count **link = &calls->root, *call;
  for (uint32_t bits = counter; (call = *link) && call->counter != counter; bits >>= 1)
    link = &call->children[bits & 1];
  if (UNLIKELY(!call)) {
    if (!(call = record_allocate(&recorder->arena, sizeof *call))) return NULL;
    call->counter = counter;
    SIGNAL_FENCE();
    *link = call;
  }
  if (call->token == range->token) return call;
  call->own = 0;
  call->running_before = counts_of(recorder)->running[counter].amount;
  call->next_used = calls->used;
  call->token = range->token;
  SIGNAL_FENCE();
  return calls->used = call;
}

static NEVER_INLINE void add_and_release(struct recorder *recorder, uint32_t counter,
                                         int64_t amount) {
  struct thread_counts *counts = counts_of(recorder);
  if (counts->running || (counts->running = record_allocate(
                              &recorder->arena, (MAX_COUNTERS + 1) * sizeof *counts->running))) {
    struct running_count *running = &counts->running[counter];
    running->stack_version = 0;
    running->cell = add_to_cell(recorder, key_here(recorder, counter), amount);
    running->call = call_count_of(recorder, recorder->top, counter);
    for (struct open_range *range = recorder->top->below;
         range && range->token >= running->next_token && range->below; range = range->below)
      call_count_of(recorder, range, counter);
    running->amount += amount;
    running->next_token = recorder->next_token;
    running->token = recorder->top->token;
    if (running->call) running->call->own += amount;
    SIGNAL_FENCE();
    if (running->cell && running->call) running->stack_version = recorder->stack_version;
  }
  claim_release(recorder);
}

static NEVER_INLINE void add_slowly(const char *name, int64_t amount) {
  const struct counter *counter = counter_named(name);
  struct slow_path path = slow_path_attach(STACK_POSITION());
  if (path.recorder && counter) {
    add_and_release(path.recorder, counter->index, amount);
    path.recorder = NULL;
  }
  slow_path_leave(path);
}

ALWAYS_INLINE void add_quickly(const struct counter *counter, int64_t amount) {
  struct recorder *recorder = this_thread;
  bool is_claimed = recorder && claim_try(recorder, STACK_POSITION());
  if (UNLIKELY(!is_claimed || LOAD_FOLDABLE(recorder->deadline) == DEADLINE_INTERRUPTED)) {
    if (is_claimed) claim_release(recorder);
    add_slowly(counter->name, amount);
    return;
  }
  struct running_count *running = counts_of(recorder)->running;
  if (UNLIKELY(!running || (running += counter->index)->token != recorder->top->token ||
               running->stack_version != recorder->stack_version)) {
    add_and_release(recorder, counter->index, amount);
    return;
  }
  running->amount += amount;
  running->cell->amount += amount;
  running->call->own += amount;
  running->next_token = recorder->next_token;
  claim_release(recorder);
}

/* This is a separate function so that the usual case calls nothing, and saves no register. */
static NEVER_INLINE void add_with_long_name(const struct counter *counter, const char *name,
                                            int64_t amount) {
  if (LIKELY(counter && strcmp(counter->name, name) == 0))
    add_quickly(counter, amount);
  else
    add_slowly(name, amount);
}

void counters_add(const char *name, int64_t amount) {
  const struct counter *counter = LOAD_ACQUIRE(*counter_cache_entry(name));
  if (LIKELY(counter && counter->is_short && counter_has_short_name(counter, name)))
    add_quickly(counter, amount);
  else
    add_with_long_name(counter, name, amount);
}

/* Adds the innermost range's counts under its label or, with a `sign` of -1, takes them out. What
 * the ranges inside it counted stays at their tree nodes, as their time does, and moves only in the
 * label's total. */
static void add_innermost_call(struct recorder *recorder, int sign) {
  const struct open_range *range = recorder->top;
  for (const struct call_count *call = call_counts_of(range)->used; call; call = call->next_used) {
    struct running_count *running = &counts_of(recorder)->running[call->counter];
    int128 inside = running->amount - call->running_before - call->own;
    running->stack_version = 0;
    add_to_cell(recorder, key_here(recorder, call->counter), sign * call->own);
    if (inside && !range->is_recursive)
      add_to_cell(
          recorder,
          (struct cell_key){{label_list_extend(&no_labels, range->stats->label), &no_labels},
                            NULL,
                            call->counter},
          sign * inside);
  }
}

void counters_relabel(struct recorder *recorder, struct label *label) {
  add_innermost_call(recorder, -1);
  stack_relabel(recorder, label);
  add_innermost_call(recorder, 1);
}

static void cleared(struct recorder *recorder) {
  for (struct cell *cell = counts_of(recorder)->first; cell; cell = cell->next) cell->amount = 0;
}

static void add_amount(struct snapshot *snapshot, amounts *counted, const struct cell *cell) {
  snapshot->is_out_of_memory |=
      !amounts_add(counted, cell->key.counter, cell->amount, snapshot->scratch);
}

static void collect(struct snapshot *snapshot) {
  struct profile *profile = snapshot->profile;
  profile->counter_count = counters_count();
  profile->counter_names =
      (const char **)snapshot_allocate(snapshot, profile->counter_count, sizeof(char *));
  for (uint32_t i = 0; profile->counter_names && i < profile->counter_count; i++)
    profile->counter_names[i] = counter_name(i);

  struct label_sums sums = {.snapshot = snapshot};
  for (struct recorder **recorder = snapshot->recorders; *recorder; recorder++) {
    for (const struct cell *cell = counts_of(*recorder)->first; cell; cell = cell->next) {
      const struct node *node = cell->key.node;
      if (!cell->amount || cell->key.counter >= profile->counter_count) continue;
      if (node) add_amount(snapshot, &profile->counted, cell);
      if (node && snapshot_node(snapshot, node)) {
        add_amount(snapshot, &snapshot_node(snapshot, node)->counted, cell);
        add_amount(snapshot, &profile->ranges[snapshot_node(snapshot, node)->range].counted_self,
                   cell);
      }
      label_sums_add(&sums, cell->key.labels.begun, cell->key.counter, cell->amount);
      label_sums_add(&sums, cell->key.labels.ended, cell->key.counter, -cell->amount);
    }
  }
  const amounts *totals = label_sums_finish(&sums);
  for (uint32_t i = 0; totals && i < snapshot->label_count; i++)
    profile->ranges[i].counted = totals[i];
}

struct observer counters_observer = {
    .slot_sizes =
        {[PER_RECORDER] = sizeof(struct thread_counts), [PER_RANGE] = sizeof(struct call_counts)},
    .collect = collect,
    .cleared = cleared,
};
