/* What the two halves of a snapshot share: the sums made during the pause, and the profile that is
 * made of them afterwards. */
#ifndef PROF_SNAPSHOT_SUMS_H
#define PROF_SNAPSHOT_SUMS_H

#include "snapshot/thread_rows.h"

struct label_sum {
  const struct label *label; /* NULL: unused */
  struct tally tally;
  uint64_t self_ns;
  amounts counted, counted_self;
  bool is_in_tree;
};

/* Until the end, the nodes hold ticks, and a label's index in place of a range's. */
struct merger {
  struct scratch *scratch;
  struct arena arena;            /* draws on the scratch */
  struct thread_lister *threads; /* may be NULL */
  uint64_t now;
  struct label_sum *sums;
  uint32_t label_count;
  struct profile_node *nodes;
  size_t node_count, node_capacity;
  uint32_t *node_table; /* by parent and label; an index plus 1 */
  size_t node_table_size;
  struct profile *profile;
  bool is_out_of_memory;
};

/* False if memory ran out. */
bool snapshot_describe(struct merger *merger);

#endif
