/* Turns what the threads have recorded into a profile. Safe on any thread and in signal handlers.
 */
#ifndef PROF_SNAPSHOT_SNAPSHOT_H
#define PROF_SNAPSHOT_SNAPSHOT_H

#include "base/clock.h"
#include "profile/profile.h"
#include "record/recorder.h"

/* Open ranges are included as if they ended now, and stay open. The profile lives in `scratch`.
 * Returns false if memory ran out. */
enum snapshot_detail { SNAPSHOT_MERGED, SNAPSHOT_WITH_THREADS };
bool snapshot_take(struct profile *profile, enum snapshot_detail detail, struct scratch *scratch);

/* What an observer's `collect` hook gets: the recorders, already summed, and the profile to add to.
 */
struct snapshot {
  struct profile *profile;
  struct scratch *scratch;
  struct arena arena; /* draws on the scratch */
  uint64_t now;
  struct clock_rate rate;
  struct recorder **recorders; /* those with anything since the last reset; ends with NULL */

  /* While the hooks run, `sums` and profile->ranges are indexed by snapshot_index, and a profile
   * node's `range` is such an index too. A node's self_ns is still in ticks, and may wrap below
   * 0. */
  struct label_sum {
    const struct label *label; /* NULL: unused */
    struct totals totals;
  } *sums;
  uint32_t label_count;
  bool is_out_of_memory;
};

/* The label's index in the snapshot. */
uint32_t snapshot_index(struct snapshot *snapshot, const struct label *label);

static inline struct profile_range *snapshot_range(struct snapshot *snapshot,
                                                   const struct label *label) {
  return &snapshot->profile->ranges[snapshot_index(snapshot, label)];
}

/* The profile's node for one of a recorder's. NULL for the root. */
static inline struct profile_node *snapshot_node(const struct snapshot *snapshot,
                                                 const struct node *node) {
  return node->label && node->merged < snapshot->profile->node_count
             ? &snapshot->profile->nodes[node->merged]
             : NULL;
}

/* Allocates from the snapshot's scratch. A failure fails the whole snapshot. */
void *snapshot_allocate(struct snapshot *snapshot, size_t count, size_t size);

#endif
