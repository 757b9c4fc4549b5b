#include "report/profile.h"

bool profile_add_up_tree(struct profile *profile) {
  struct profile_node *nodes = profile->nodes;
  uint64_t whole = 0;
  for (size_t i = 0; i < profile->node_count; i++) {
    nodes[i].total_ns = nodes[i].self_ns;
    if (__builtin_add_overflow(whole, nodes[i].self_ns, &whole) || whole > INT64_MAX) return false;
  }
  for (size_t i = profile->node_count; i-- > 0;)
    if (nodes[i].parent != PROFILE_NO_PARENT) nodes[nodes[i].parent].total_ns += nodes[i].total_ns;
  return true;
}
