#include "features/sampling/stacks.h"

#include "base/standard_error.h"
#include "base/system.h"

enum { MOST_NODES = 1000000, ROOT_BITS = 12, ADDRESS_SPACE_DIVISOR = 64 };

/* The last tenth is kept for the innermost frames of stacks that no longer fit whole. */
static uint32_t most_nodes, nodes_for_whole_stacks;

static struct stack_node *nodes;
static _Atomic uint32_t node_count = 1;

/* The nodes are found through hash tries, which grow by single compare-and-swaps. */
static _Atomic uint32_t roots[1 << ROOT_BITS] LARGE_DATA;

bool stacks_start(void) {
  struct rlimit space = {RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_AS, &space);
  most_nodes =
      (uint32_t)min_u64(MOST_NODES, space.rlim_cur / ADDRESS_SPACE_DIVISOR / sizeof *nodes);
  nodes_for_whole_stacks = most_nodes / 10 * 9;
  return (nodes = system_map(most_nodes * sizeof *nodes));
}

const struct stack_node *stacks_nodes(uint32_t *count) {
  *count = nodes ? node_count : 0;
  return nodes;
}

/* 0 once there are `most` nodes. */
static uint32_t new_node(uint32_t parent, const struct stack_entry *entry, uint32_t most) {
  uint32_t index = node_count;
  do {
    if (index >= most) return 0;
  } while (!atomic_compare_exchange_weak(&node_count, &index, index + 1));
  nodes[index].entry = *entry;
  nodes[index].parent = parent;
  return index;
}

static uint32_t child_of(uint32_t parent, const struct stack_entry *entry, uint32_t most) {
  uint64_t bits = hash_mix(hash_mix((uintptr_t)entry->library + (uintptr_t)entry->label + parent) +
                           entry->address + entry->kind);
  _Atomic uint32_t *link = &roots[bits >> (64 - ROOT_BITS)];
  uint32_t fresh = 0;
  for (bits <<= ROOT_BITS;; bits <<= 1) {
    uint32_t found = *link;
    if (!found && !fresh && !(fresh = new_node(parent, entry, most))) return 0;
    if (!found && atomic_compare_exchange_strong(link, &found, fresh)) return fresh;
    struct stack_node *node = &nodes[found];
    if (node->parent == parent && node->entry.library == entry->library &&
        node->entry.label == entry->label && node->entry.address == entry->address &&
        node->entry.kind == entry->kind)
      return found;
    link = &node->links[bits >> 63];
  }
}

void stacks_add(const struct stack_entry *entries, size_t count, uint64_t cpu_ns) {
  static const struct stack_entry unknown_callers = {.kind = ENTRY_UNKNOWN_CALLERS};
  uint32_t index = 0;
  for (size_t i = count;
       i-- > 0 && (index = child_of(index, &entries[i], nodes_for_whole_stacks));) {}
  if (!index && (index = child_of(0, &unknown_callers, most_nodes))) {
    while (entries->label) entries++;
    uint32_t innermost = child_of(index, entries, most_nodes);
    if (innermost) index = innermost;
  }
  nodes[index].cpu_ns += cpu_ns;
  nodes[index].samples++;
}

void stacks_warn_if_full(void) {
  static atomic_bool warned;
  if (node_count >= nodes_for_whole_stacks && first_time(&warned))
    warn("reached the limit of %d nodes in sampled stacks, so new stacks are under (unknown "
         "callers); sample a shorter run, or at a lower rate",
         (int)nodes_for_whole_stacks);
}

void stacks_clear(void) {
  for (uint32_t index = 0; nodes && index < node_count; index++)
    if (nodes[index].samples) nodes[index].samples = nodes[index].cpu_ns = 0;
}
