#include "view.h"

#include <fnmatch.h>
#include <string.h>

#include "sampled_view.h"

void view_take_option(struct view *view, int option, int argc) {
  if (option == 'd') view->depth = option_count("--depth");
  if (option != 'f') return;
  if (!view->patterns) view->patterns = allocate((size_t)argc, sizeof *view->patterns);
  view->patterns[view->pattern_count++] = optarg;
}

bool view_matches(const struct view *view, const char *label) {
  for (size_t i = 0; i < view->pattern_count; i++)
    if (label_is_of(label, view->patterns[i]) || fnmatch(view->patterns[i], label, 0) == 0)
      return true;
  return false;
}

static void keep_nodes(struct profile *profile, const bool *is_kept) {
  uint32_t *new_index = allocate(profile->node_count, sizeof *new_index), kept = 0;
  for (size_t i = 0; i < profile->node_count; i++) {
    if (!is_kept[i]) continue;
    struct profile_node node = profile->nodes[i];
    if (node.parent != PROFILE_NO_PARENT) node.parent = new_index[node.parent];
    profile->nodes[new_index[i] = kept++] = node;
  }
  profile->node_count = kept;
  profile_add_up_tree(profile);
}

/* The callers of a match stay, to show the way to it, without any time of their own. */
static void filter(const struct view *view, struct profile *profile) {
  bool *is_match = allocate(profile->range_count, sizeof *is_match), has_match = false;
  for (size_t i = 0; i < profile->range_count; i++) {
    has_match |= is_match[i] = view_matches(view, profile->ranges[i].label);
    if (!is_match[i]) profile->ranges[i].count = 0;
  }
  if (!has_match && !sampled_view_has_match(view, profile))
    fail("no label matches --filter %s; * stands for any text", view->patterns[0]);
  profile->counted = NULL;

  bool *is_inside = allocate(profile->node_count, sizeof *is_inside);
  bool *is_kept = allocate(profile->node_count, sizeof *is_kept);
  struct profile_node *nodes = profile->nodes;
  for (size_t i = 0; i < profile->node_count; i++)
    is_inside[i] = is_match[nodes[i].range] ||
                   (nodes[i].parent != PROFILE_NO_PARENT && is_inside[nodes[i].parent]);
  for (size_t i = profile->node_count; i-- > 0;) {
    is_kept[i] |= is_inside[i];
    if (nodes[i].parent != PROFILE_NO_PARENT) is_kept[nodes[i].parent] |= is_kept[i];
    if (is_inside[i]) continue;
    nodes[i].self_ns = 0;
    nodes[i].is_only_a_path = true;
    nodes[i].counted = NULL;
    memset(nodes[i].work, 0, sizeof nodes[i].work);
  }
  keep_nodes(profile, is_kept);
}

/* What lies deeper becomes the own time of the last level, so totals stay as they were. */
static void cut(uint64_t most_levels, struct profile *profile) {
  uint32_t *level = allocate(profile->node_count, sizeof *level);
  bool *is_kept = allocate(profile->node_count, sizeof *is_kept);
  bool *is_shown = allocate(profile->range_count, sizeof *is_shown);
  struct profile_node *nodes = profile->nodes;
  for (size_t i = 0; i < profile->node_count; i++) {
    level[i] = nodes[i].parent == PROFILE_NO_PARENT ? 1 : level[nodes[i].parent] + 1;
    is_shown[nodes[i].range] |= is_kept[i] = level[i] <= most_levels;
  }
  for (size_t i = profile->node_count; i-- > 0;) {
    if (is_kept[i]) continue;
    nodes[nodes[i].parent].self_ns += nodes[i].self_ns - nodes[i].worker_ns;
    for (int kind = 0; kind < WORK_KIND_COUNT; kind++)
      nodes[nodes[i].parent].work[kind] += nodes[i].work[kind];
    require_memory(amounts_add_all(&nodes[nodes[i].parent].counted, nodes[i].counted, &heap));
  }
  for (size_t i = 0; i < profile->range_count; i++)
    if (!is_shown[i] && profile->ranges[i].is_in_tree) profile->ranges[i].count = 0;
  keep_nodes(profile, is_kept);
}

void view_apply(const struct view *view, struct profile *profile) {
  if (view->pattern_count) filter(view, profile);
  if (view->depth) cut(view->depth, profile);
  sampled_view_apply(view, profile);
}

void view_drop_hidden_ranges(struct profile *profile) {
  uint32_t *new_index = allocate(profile->range_count, sizeof *new_index), kept = 0;
  for (size_t i = 0; i < profile->node_count; i++) new_index[profile->nodes[i].range] = true;
  for (size_t i = 0; i < profile->frame_count; i++)
    if (profile->frames[i].range != PROFILE_NONE) new_index[profile->frames[i].range] = true;
  for (size_t i = 0; i < profile->range_count; i++) {
    struct profile_range range = profile->ranges[i];
    if (!range.count && !new_index[i]) continue;
    if (!range.count)
      range = (struct profile_range){.label = range.label, .file = range.file, .line = range.line};
    profile->ranges[new_index[i] = kept++] = range;
  }
  for (size_t i = 0; i < profile->node_count; i++) {
    struct profile_node *node = &profile->nodes[i];
    node->range = new_index[node->range];
    if (node->is_only_a_path) node->count = node->self_calls = 0;
  }
  for (size_t i = 0; i < profile->frame_count; i++)
    if (profile->frames[i].range != PROFILE_NONE)
      profile->frames[i].range = new_index[profile->frames[i].range];
  sampled_view_drop_hidden_functions(profile);
  profile->range_count = kept;
  profile->thread_count = profile->gpu.kernel_count = 0;
}

void view_add_counts_outside_ranges(struct profile *profile) {
  amounts outside = NULL;
  for (size_t i = 0; i < profile->counter_count; i++)
    require_memory(amounts_add(&outside, i, profile_counted_outside_ranges(profile, i), &heap));
  if (!outside) return;
  struct profile_range *ranges = allocate(profile->range_count + 1, sizeof *ranges);
  struct profile_node *nodes = allocate(profile->node_count + 1, sizeof *nodes);
  profile->ranges = memcpy(ranges, profile->ranges, profile->range_count * sizeof *ranges);
  profile->nodes = memcpy(nodes, profile->nodes, profile->node_count * sizeof *nodes);
  nodes[profile->node_count++] = (struct profile_node){
      .range = (uint32_t)profile->range_count, .parent = PROFILE_NO_PARENT, .counted = outside};
  ranges[profile->range_count++] =
      (struct profile_range){.label = NO_RANGE_LABEL, .counted = outside, .counted_self = outside};
}
