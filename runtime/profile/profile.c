#include "profile/profile.h"

#include <string.h>

const char *const naming_names[] = {
    [NAMING_DEBUG] = "debug", [NAMING_SYMBOLS] = "symbols", [NAMING_MISSING] = "missing"};

bool profile_add_up_tree(struct profile *profile) {
  struct profile_node *nodes = profile->nodes;
  uint64_t whole = 0;
  for (size_t i = 0; i < profile->node_count; i++) {
    nodes[i].total_ns = nodes[i].self_ns;
    if (__builtin_add_overflow(whole, nodes[i].self_ns, &whole) || whole > INT64_MAX) return false;
  }
  for (size_t i = profile->node_count; i-- > 0;) {
    nodes[i].worker_ns = min_u64(nodes[i].worker_ns, nodes[i].total_ns);
    if (nodes[i].parent != PROFILE_NO_PARENT)
      nodes[nodes[i].parent].total_ns += nodes[i].total_ns - nodes[i].worker_ns;
  }
  return true;
}

void profile_add_up_self_device(struct profile *profile) {
  for (size_t i = 0; i < profile->node_count; i++)
    profile->ranges[profile->nodes[i].range].self_device_ns += profile->nodes[i].work[WORK_DEVICE];
}

uint64_t profile_rank_min_ns(const struct profile *profile, const struct profile_range *range) {
  return range->across_ranks.count < profile->rank_count ? 0 : range->across_ranks.min_ns;
}

uint64_t profile_rank_mean_ns(const struct profile *profile, const struct profile_range *range) {
  uint64_t ranks = max_u64(profile->rank_count, range->across_ranks.count);
  return divide_rounding(range->total_ns, max_u64(ranks, 1));
}

size_t profile_find_counter(const struct profile *profile, const char *name) {
  size_t counter = 0;
  while (counter < profile->counter_count && strcmp(profile->counter_names[counter], name) != 0)
    counter++;
  return counter;
}

bool label_is_of(const char *label, const char *plain) {
  size_t size = strlen(plain);
  return strncmp(label, plain, size) == 0 && (!label[size] || strncmp(label + size, " [", 2) == 0);
}

int128 *profile_counted_outside_ranges(const struct profile *profile, struct scratch *scratch) {
  int128 *outside = scratch_allocate(scratch, profile->counter_count, sizeof *outside);
  if (!outside || !profile->counted) return outside;
  FOR_EACH_AMOUNT (each, profile->counted) outside[each->counter] = each->value;
  for (size_t i = 0; i < profile->range_count; i++)
    FOR_EACH_AMOUNT (each, profile->ranges[i].counted_self) outside[each->counter] -= each->value;
  return outside;
}
