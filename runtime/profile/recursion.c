#include "profile/recursion.h"

/* Indices plus 1, so that 0 means none, and slot 0 is the parent of the roots. The walk moves
 * `child` along the siblings, so on the path in hand it is the child that the path goes through. */
struct links {
  uint32_t child, sibling;
};

bool recursion_find(struct tree_call *calls, size_t count, size_t name_count,
                    struct scratch *scratch) {
  struct links *links = scratch_allocate(scratch, count + 1, sizeof *links);
  uint32_t *nearest = scratch_allocate(scratch, name_count, sizeof *nearest);
  if (!links || !nearest) return false;
  for (uint32_t slot = (uint32_t)count; slot; slot--) {
    struct links *parent = &links[calls[slot - 1].parent + 1];
    links[slot].sibling = parent->child;
    parent->child = slot;
  }
  for (uint32_t slot = 0; slot || links[0].child;) {
    if (links[slot].child) {
      slot = links[slot].child;
      struct tree_call *call = &calls[slot - 1];
      call->outer = nearest[call->name] - 1;
      call->outer_callee = links[nearest[call->name]].child - 1;
      nearest[call->name] = slot;
    } else {
      const struct tree_call *call = &calls[slot - 1];
      nearest[call->name] = call->outer + 1;
      links[call->parent + 1].child = links[slot].sibling;
      slot = call->parent + 1;
    }
  }
  return true;
}

struct tree_call *recursion_in_nodes(const struct profile *profile, struct scratch *scratch) {
  struct tree_call *calls = scratch_allocate(scratch, profile->node_count, sizeof *calls);
  size_t name_count = 0; /* a snapshot that is still being taken has no range_count yet */
  for (size_t i = 0; calls && i < profile->node_count; i++) {
    calls[i] =
        (struct tree_call){.parent = profile->nodes[i].parent, .name = profile->nodes[i].range};
    name_count = max_u64(name_count, calls[i].name + 1);
  }
  return calls && recursion_find(calls, profile->node_count, name_count, scratch) ? calls : NULL;
}

bool *recursion_folded_nodes(const struct profile *profile, struct scratch *scratch) {
  const struct tree_call *calls = recursion_in_nodes(profile, scratch);
  uint32_t *labels_on_path = scratch_allocate(scratch, profile->node_count, sizeof(uint32_t));
  bool *is_folded = scratch_allocate(scratch, profile->node_count, sizeof *is_folded);
  if (!calls || !labels_on_path || !is_folded) return NULL;
  for (size_t i = 0; i < profile->node_count; i++) {
    uint32_t parent = calls[i].parent, outer = calls[i].outer;
    if (parent == PROFILE_NONE) continue;
    labels_on_path[i] = labels_on_path[parent] + (outer == PROFILE_NONE);
    is_folded[i] =
        outer != PROFILE_NONE && outer != parent && labels_on_path[i] == labels_on_path[outer];
    is_folded[parent] = false;
  }
  return is_folded;
}
