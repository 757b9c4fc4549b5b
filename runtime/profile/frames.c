#include "profile/frames.h"

#include <string.h>

#include "base/sort.h"
#include "profile/function_table.h"
#include "profile/recursion.h"

const char *frame_name(const struct profile *profile, const struct profile_frame *frame) {
  return frame->range != PROFILE_NONE ? profile->ranges[frame->range].label
                                      : profile->functions[frame->function].name;
}

void frames_add_up(struct profile *profile) {
  struct profile_frame *frames = profile->frames;
  for (size_t i = 0; i < profile->frame_count; i++) {
    frames[i].total_ns = frames[i].self_ns;
    frames[i].total_samples = frames[i].samples;
  }
  for (size_t i = profile->frame_count; i-- > 0;) {
    if (frames[i].parent == PROFILE_NONE) continue;
    frames[frames[i].parent].total_ns += frames[i].total_ns;
    frames[frames[i].parent].total_samples += frames[i].total_samples;
  }
}

static struct index_entry *node_entry(struct function_table *table, uint32_t parent,
                                      uint32_t range) {
  return table_entry(table, &table->frames, "", (uint64_t)parent << 32 | range);
}

/* The node for a call of `range` from `caller`, or PROFILE_NONE. If the caller was folded, its
 * callees are under its ancestor with the same label. */
static uint32_t find_callee(struct function_table *table, const struct tree_call *calls,
                            uint32_t caller, uint32_t range) {
  const struct index_entry *entry = node_entry(table, caller, range);
  if (entry && entry->index == PROFILE_NONE && caller != PROFILE_NO_PARENT &&
      calls[caller].outer != PROFILE_NONE)
    entry = node_entry(table, calls[caller].outer, range);
  return entry ? entry->index : PROFILE_NONE;
}

/* A node of the ranges' tree knows only the ranges above it, so it may be reached through many
 * unmarked callers. Its figures cannot be divided, so the frame with most samples holds them. Sets
 * that frame's index plus 1 for each node. */
static bool choose_holders(const struct profile *profile, uint32_t *holders,
                           struct scratch *scratch) {
  struct function_table table = {.scratch = scratch};
  uint32_t *enclosing = scratch_allocate(scratch, profile->frame_count, sizeof *enclosing);
  const struct tree_call *calls = recursion_in_nodes(profile, scratch);
  if (!enclosing || !calls) return false;
  for (uint32_t i = 0; i < profile->node_count; i++) {
    struct index_entry *entry =
        node_entry(&table, profile->nodes[i].parent, profile->nodes[i].range);
    if (entry) entry->index = i;
  }
  for (uint32_t i = 0; i < profile->frame_count; i++) {
    const struct profile_frame *frame = &profile->frames[i];
    enclosing[i] = frame->parent == PROFILE_NONE ? PROFILE_NO_PARENT : enclosing[frame->parent];
    if (frame->range == PROFILE_NONE) continue;
    uint32_t node = find_callee(&table, calls, enclosing[i], frame->range);
    if (node == PROFILE_NONE) continue;
    uint32_t *holder = &holders[enclosing[i] = node];
    if (!*holder || frame->total_ns > profile->frames[*holder - 1].total_ns) *holder = i + 1;
  }
  return !table.is_out_of_memory;
}

/* A range that no sample met, such as one that only waits, gets a frame under its parent's. */
static bool frames_join(struct profile *profile, struct scratch *scratch) {
  if (!profile->sampling.rate) return true;
  frames_add_up(profile);
  uint32_t *holders = scratch_allocate(scratch, profile->node_count, sizeof *holders);
  struct profile_frame *frames =
      scratch_allocate(scratch, profile->frame_count + profile->node_count, sizeof *frames);
  if (!holders || !frames || !choose_holders(profile, holders, scratch)) return false;
  for (size_t i = 0; i < profile->frame_count; i++) {
    frames[i] = profile->frames[i];
    frames[i].node = PROFILE_NONE;
  }
  profile->frames = frames;
  for (uint32_t i = 0; i < profile->node_count; i++) {
    const struct profile_node *node = &profile->nodes[i];
    if (!holders[i]) {
      frames[profile->frame_count++] = (struct profile_frame){
          .function = PROFILE_NONE,
          .range = node->range,
          .parent = node->parent == PROFILE_NO_PARENT ? PROFILE_NONE : holders[node->parent] - 1};
      holders[i] = (uint32_t)profile->frame_count;
    }
    frames[holders[i] - 1].node = i;
  }
  return true;
}

static int by_label(uint32_t a, uint32_t b, const void *context) {
  const struct profile_range *ranges = context;
  return strcmp(ranges[a].label, ranges[b].label);
}

/* With those of its tagged labels, which sort after it. */
static uint64_t calls_of(const struct profile *profile, const uint32_t *sorted, const char *name) {
  size_t place = 0, size = strlen(name);
  for (size_t end = profile->range_count; place < end;) {
    size_t middle = (place + end) / 2;
    if (strcmp(profile->ranges[sorted[middle]].label, name) < 0)
      place = middle + 1;
    else
      end = middle;
  }
  uint64_t calls = 0;
  for (; place < profile->range_count; place++) {
    const struct profile_range *range = &profile->ranges[sorted[place]];
    if (strncmp(range->label, name, size) != 0 || (unsigned char)range->label[size] > ' ') break;
    if (label_is_of(range->label, name)) calls += range->count;
  }
  return calls;
}

bool functions_finish(struct profile *profile, struct scratch *scratch) {
  bool *is_done = scratch_allocate(scratch, profile->function_count, sizeof *is_done);
  size_t label_count = profile->frame_count ? profile->range_count : 0;
  uint32_t *sorted = scratch_allocate(scratch, label_count, sizeof *sorted);
  if (!is_done || !sorted) return false;
  for (uint32_t i = 0; i < label_count; i++) sorted[i] = i;
  sort_indices(sorted, label_count, by_label, profile->ranges);
  for (size_t i = 0; i < profile->frame_count; i++) {
    const struct profile_frame *frame = &profile->frames[i];
    if (frame->function == PROFILE_NONE || frame->range == PROFILE_NONE || is_done[frame->function])
      continue;
    struct profile_function *function = &profile->functions[frame->function];
    if (!label_is_of(profile->ranges[frame->range].label, function->name)) continue;
    is_done[frame->function] = function->has_calls = true;
    function->calls = calls_of(profile, sorted, function->name);
  }
  return frames_join(profile, scratch);
}
