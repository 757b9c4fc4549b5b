#include "redact.h"

#include "cli.h"
#include "profile/frames.h"
#include "report/parts.h"

#define STAND_IN_NAME "(not shown)"

/* Numbers a tree's branches anew. Each parent that is shown gets one stand-in, which takes all the
 * hidden branches under it. */
struct renumbering {
  uint32_t count;
  uint32_t *index;    /* for each old branch: its new one, or its stand-in */
  uint32_t *parent;   /* for each new branch */
  uint32_t *stand_in; /* for each new branch, and last for the roots: the stand-in's index plus 1 */
  size_t roots;
};

static struct renumbering renumbering_for(size_t count) {
  return (struct renumbering){.index = allocate(count, sizeof(uint32_t)),
                              .parent = allocate(count, sizeof(uint32_t)),
                              .stand_in = allocate(count + 1, sizeof(uint32_t)),
                              .roots = count};
}

/* Parents come first. Returns the new index. */
static uint32_t renumber(struct renumbering *tree, size_t old, uint32_t old_parent,
                         bool is_hidden) {
  uint32_t parent = old_parent == PROFILE_NONE ? PROFILE_NONE : tree->index[old_parent];
  uint32_t *stand_in = &tree->stand_in[parent == PROFILE_NONE ? tree->roots : parent];
  if (is_hidden && *stand_in) return tree->index[old] = *stand_in - 1;
  uint32_t index = tree->count++;
  tree->parent[index] = parent;
  /* A stand-in also takes what lies under the branches that it has taken. */
  if (is_hidden) *stand_in = tree->stand_in[index] = index + 1;
  return tree->index[old] = index;
}

static void add_launched(struct profile_node *stand_in, const struct device_work *work) {
  for (; work; work = work->next) {
    struct device_work unnamed = {STAND_IN_NAME, work->count, work->total_ns, 0, NULL};
    require_memory(device_work_add(&stand_in->launched, &unnamed, &heap));
  }
}

/* Returns each node's new index. The stand-ins have the range that follows the last. All of a
 * stand-in's time is its Self, which is an estimate if the Total of a branch that it took is. */
static const uint32_t *redact_nodes(struct profile *profile, const struct accuracy *whole) {
  struct renumbering tree = renumbering_for(profile->node_count);
  struct profile_node *nodes = allocate(profile->node_count, sizeof *nodes);
  struct accuracy *accuracy = allocate(profile->node_count, sizeof *accuracy);
  for (size_t i = 0; i < profile->node_count; i++) {
    const struct profile_node *old = &profile->nodes[i];
    uint32_t index = renumber(&tree, i, old->parent, old->view.is_hidden);
    struct profile_node *node = &nodes[index];
    if (old->view.is_hidden) {
      node->range = (uint32_t)profile->range_count;
      node->count += old->count;
      node->self_ns += old->self_ns;
      node->worker_ns += old->worker_ns;
      for (int kind = 0; kind < WORK_KIND_COUNT; kind++) node->work[kind] += old->work[kind];
      require_memory(amounts_add_all(&node->counted, old->counted, &heap));
      add_launched(node, old->launched);
      if (old->parent == PROFILE_NO_PARENT || !profile->nodes[old->parent].view.is_hidden)
        accuracy[index].is_self_estimated |= profile->ranges[old->range].untimed_count > 0;
    } else {
      *node = *old;
      accuracy[index] = whole[i];
    }
    node->parent = tree.parent[index];
  }
  profile->nodes = nodes;
  profile->view.node_accuracy = accuracy;
  profile->node_count = tree.count;
  profile_add_up_tree(profile);
  return tree.index;
}

/* The stand-ins have the function that follows the last. */
static void redact_frames(struct profile *profile, const uint32_t *new_node) {
  struct renumbering tree = renumbering_for(profile->frame_count);
  struct profile_frame *frames = allocate(profile->frame_count, sizeof *frames);
  for (size_t i = 0; i < profile->frame_count; i++) {
    const struct profile_frame *old = &profile->frames[i];
    uint32_t index = renumber(&tree, i, old->parent, old->view.is_hidden);
    struct profile_frame *frame = &frames[index];
    if (old->view.is_hidden) {
      frame->function = (uint32_t)profile->function_count;
      frame->range = frame->node = PROFILE_NONE;
      frame->samples += old->samples;
      frame->self_ns += old->self_ns;
    } else {
      *frame = *old;
      if (old->node != PROFILE_NONE) frame->node = new_node[old->node];
    }
    frame->parent = tree.parent[index];
  }
  profile->frames = frames;
  profile->frame_count = tree.count;
  frames_add_up(profile);
}

/* These sums keep the run's overhead, and its counts outside ranges, as they were. */
static void add_to_stand_in(struct profile_range *stand_in, const struct profile_range *range) {
  stand_in->count += range->count;
  stand_in->untimed_count += range->untimed_count;
  stand_in->self_ns += range->self_ns;
  require_memory(amounts_add_all(&stand_in->counted_self, range->counted_self, &heap));
}

static void redact_threads(struct profile *profile, const uint32_t *new_range) {
  for (size_t i = 0; i < profile->thread_count; i++) {
    struct profile_thread *thread = &profile->threads[i];
    size_t kept = 0;
    for (size_t row = 0; row < thread->row_count; row++) {
      thread->rows[kept] = thread->rows[row];
      thread->rows[kept].range = new_range[thread->rows[row].range];
      kept += thread->rows[kept].range != PROFILE_NONE;
    }
    thread->row_count = kept;
  }
}

static void redact_ranges(struct profile *profile, const struct accuracy *whole) {
  size_t count = profile->range_count;
  bool *is_named = allocate(count + 1, sizeof *is_named);
  for (size_t i = 0; i < profile->node_count; i++) is_named[profile->nodes[i].range] = true;
  for (size_t i = 0; i < profile->frame_count; i++)
    if (profile->frames[i].range != PROFILE_NONE) is_named[profile->frames[i].range] = true;

  struct profile_range *ranges = allocate(count + 1, sizeof *ranges);
  struct accuracy *accuracy = allocate(count + 1, sizeof *accuracy);
  struct profile_range stand_in = {.label = STAND_IN_NAME, .is_hidden = true};
  uint32_t *new_index = allocate(count + 1, sizeof *new_index), kept = 0;
  for (size_t i = 0; i < count; i++) {
    new_index[i] = PROFILE_NONE;
    if (profile->ranges[i].is_hidden && !is_named[i]) {
      add_to_stand_in(&stand_in, &profile->ranges[i]);
    } else {
      ranges[new_index[i] = kept++] = profile->ranges[i];
      ranges[new_index[i]].is_hidden = false;
      accuracy[new_index[i]] = whole[i];
    }
  }
  if (is_named[count] || stand_in.count) ranges[new_index[count] = kept++] = stand_in;
  profile->ranges = ranges;
  profile->view.range_accuracy = accuracy;
  profile->range_count = kept;

  for (size_t i = 0; i < profile->node_count; i++)
    profile->nodes[i].range = new_index[profile->nodes[i].range];
  for (size_t i = 0; i < profile->frame_count; i++)
    if (profile->frames[i].range != PROFILE_NONE)
      profile->frames[i].range = new_index[profile->frames[i].range];
  redact_threads(profile, new_index);
}

static void redact_functions(struct profile *profile) {
  size_t count = profile->function_count;
  bool *is_named = allocate(count + 1, sizeof *is_named);
  for (size_t i = 0; i < profile->frame_count; i++)
    if (profile->frames[i].function != PROFILE_NONE) is_named[profile->frames[i].function] = true;

  struct profile_function *functions = allocate(count + 1, sizeof *functions);
  uint32_t *new_index = allocate(count + 1, sizeof *new_index), kept = 0;
  for (size_t i = 0; i < count; i++) {
    new_index[i] = PROFILE_NONE;
    if (profile->functions[i].is_hidden && !is_named[i]) continue;
    functions[new_index[i] = kept++] = profile->functions[i];
    functions[new_index[i]].is_hidden = false;
  }
  if (is_named[count])
    functions[new_index[count] = kept++] =
        (struct profile_function){.name = STAND_IN_NAME, .is_hidden = true};
  profile->functions = functions;
  profile->function_count = kept;

  for (size_t i = 0; i < profile->frame_count; i++)
    if (profile->frames[i].function != PROFILE_NONE)
      profile->frames[i].function = new_index[profile->frames[i].function];
  kept = 0;
  for (size_t i = 0; i < profile->line_count; i++) {
    profile->lines[kept] = profile->lines[i];
    profile->lines[kept].function = new_index[profile->lines[i].function];
    kept += profile->lines[kept].function != PROFILE_NONE;
  }
  profile->line_count = kept;
}

void redact(struct profile *profile) {
  if (!view_is_cut(&profile->view)) return;
  struct report whole = {.profile = profile, .scratch = &heap};
  require_memory(overhead_assess(&whole));
  redact_frames(profile, redact_nodes(profile, whole.node_accuracy));
  redact_ranges(profile, whole.range_accuracy);
  redact_functions(profile);
}
