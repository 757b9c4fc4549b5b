/* Finds the recursive calls in a tree of ranges or of frames, in linear time. Pure functions. */
#ifndef PROF_PROFILE_RECURSION_H
#define PROF_PROFILE_RECURSION_H

#include "profile/profile.h"

struct tree_call {
  uint32_t parent; /* a lower index, or PROFILE_NONE */
  uint32_t name;   /* the index of a range or a function */
  /* The nearest ancestor with the same name, or PROFILE_NONE for an outermost call; and the child
   * of that ancestor which leads here. */
  uint32_t outer, outer_callee;
};

/* Sets `outer` and `outer_callee`. False if memory ran out. */
bool recursion_find(struct tree_call *calls, size_t count, size_t name_count,
                    struct scratch *scratch);

/* The same for a profile's nodes, each at its own index. NULL if memory ran out. */
struct tree_call *recursion_in_nodes(const struct profile *profile, struct scratch *scratch);

/* For each node, whether its callees went under an outer call of its label, by the rule in
 * record/folding.h. NULL if memory ran out. */
bool *recursion_folded_nodes(const struct profile *profile, struct scratch *scratch);

#endif
