/* One thread's counts: a cell for each counter, tree node and path of open labels that have met.
 * Used only under the claim of the recorder that holds them. */
#ifndef PROF_RECORD_COUNTER_CELLS_H
#define PROF_RECORD_COUNTER_CELLS_H

#include "base/memory.h"

struct cell_key {
  const struct label_path *path;
  const struct node *node; /* NULL: the amount corrects the total of the path's label alone */
  uint32_t counter;
};

struct counter_cell {
  int128 amount;
  struct cell_key key;
  struct counter_cell *next; /* of the same thread */
  struct counter_cell *children[2];
};

/* What one open range has counted of one counter, in case a tag moves it. */
struct call_count {
  int128 own, running_before;
  uint32_t counter;
  struct call_count *next;
};

/* What a thread knows of one counter. */
struct running_count {
  int128 amount;
  uint64_t next_token; /* the recorder's, at the last count */
  /* Where counts go while the innermost range and the paths are these. */
  uint64_t token, path_version;
  struct counter_cell *cell;
  struct call_count *call;
};

enum { CELL_ROOT_BITS = 6 };

/* Tries, which are never rebuilt, so a signal handler may jump out at any point. Starts as {0}. */
struct counter_cells {
  struct counter_cell *roots[1 << CELL_ROOT_BITS], *first;
  struct running_count *running; /* for each counter; NULL until the first count */
};

/* Where the cell is, or where it belongs. */
ALWAYS_INLINE struct counter_cell **cells_slot(struct counter_cells *cells, struct cell_key key) {
  uint64_t bits = scramble((uintptr_t)key.path * 31 + (uintptr_t)key.node + key.counter);
  struct counter_cell **slot = &cells->roots[bits >> (64 - CELL_ROOT_BITS)];
  for (bits <<= CELL_ROOT_BITS; *slot; bits <<= 1) {
    const struct cell_key *found = &(*slot)->key;
    if (LIKELY(found->path == key.path && found->node == key.node && found->counter == key.counter))
      break;
    slot = &(*slot)->children[bits >> 63];
  }
  return slot;
}

static inline void cells_clear(struct counter_cells *cells) {
  for (struct counter_cell *cell = cells->first; cell; cell = cell->next) cell->amount = 0;
}

#endif
