#include "sampled_view.h"

#include "profile/frames.h"

bool sampled_view_has_match(const struct view *view, const struct profile *profile) {
  for (size_t i = 0; i < profile->function_count; i++)
    if (view_matches(view, profile->functions[i].name)) return true;
  return false;
}

static void hide(struct profile_function *function) {
  *function = (struct profile_function){
      .name = function->name, .file = function->file, .line = function->line};
}

static void keep_frames(struct profile *profile, const bool *is_kept) {
  uint32_t *new_index = allocate(profile->frame_count, sizeof *new_index), kept = 0;
  for (size_t i = 0; i < profile->frame_count; i++) {
    if (!is_kept[i]) continue;
    struct profile_frame frame = profile->frames[i];
    if (frame.parent != PROFILE_NONE) frame.parent = new_index[frame.parent];
    profile->frames[new_index[i] = kept++] = frame;
  }
  profile->frame_count = kept;
  frames_add_up(profile);
}

/* The callers of a match stay, to show the way to it, without any time of their own. */
static void filter(const struct view *view, struct profile *profile) {
  for (size_t i = 0; i < profile->function_count; i++)
    if (!view_matches(view, profile->functions[i].name)) hide(&profile->functions[i]);
  bool *is_inside = allocate(profile->frame_count, sizeof *is_inside);
  bool *is_kept = allocate(profile->frame_count, sizeof *is_kept);
  struct profile_frame *frames = profile->frames;
  for (size_t i = 0; i < profile->frame_count; i++)
    is_inside[i] = (frames[i].parent != PROFILE_NONE && is_inside[frames[i].parent]) ||
                   view_matches(view, frame_name(profile, &frames[i]));
  for (size_t i = profile->frame_count; i-- > 0;) {
    is_kept[i] |= is_inside[i];
    if (frames[i].parent != PROFILE_NONE) is_kept[frames[i].parent] |= is_kept[i];
    if (!is_inside[i]) frames[i].self_ns = frames[i].samples = 0;
  }
  keep_frames(profile, is_kept);
}

/* What lies deeper becomes the own time of the last level, so totals stay as they were. */
static void cut(uint64_t most_levels, struct profile *profile) {
  uint32_t *level = allocate(profile->frame_count, sizeof *level);
  bool *is_kept = allocate(profile->frame_count, sizeof *is_kept);
  bool *is_shown = allocate(profile->function_count, sizeof *is_shown);
  for (size_t i = 0; i < profile->frame_count; i++) {
    struct profile_frame *frame = &profile->frames[i];
    level[i] = frame->parent == PROFILE_NONE ? 1 : level[frame->parent] + 1;
    is_kept[i] = level[i] <= most_levels;
    if (frame->function != PROFILE_NONE) is_shown[frame->function] |= is_kept[i];
    if (level[i] != most_levels) continue;
    frame->self_ns = frame->total_ns;
    frame->samples = frame->total_samples;
  }
  for (size_t i = 0; i < profile->function_count; i++)
    if (!is_shown[i]) hide(&profile->functions[i]);
  keep_frames(profile, is_kept);
}

void sampled_view_apply(const struct view *view, struct profile *profile) {
  if (view->pattern_count) filter(view, profile);
  require_memory(frames_join(profile, &heap));
  if (view->depth && profile->frame_count) cut(view->depth, profile);
}

static bool is_hidden(const struct profile_function *function) {
  return !function->total_samples && !function->has_calls;
}

void sampled_view_drop_hidden_functions(struct profile *profile) {
  uint32_t *new_index = allocate(profile->function_count, sizeof *new_index), kept = 0;
  for (size_t i = 0; i < profile->frame_count; i++)
    if (profile->frames[i].function != PROFILE_NONE) new_index[profile->frames[i].function] = true;
  for (size_t i = 0; i < profile->line_count; i++)
    if (!is_hidden(&profile->functions[profile->lines[i].function]))
      profile->lines[kept++] = profile->lines[i];
  profile->line_count = kept;
  kept = 0;
  for (size_t i = 0; i < profile->function_count; i++)
    if (new_index[i] || !is_hidden(&profile->functions[i]))
      profile->functions[new_index[i] = kept++] = profile->functions[i];
  profile->function_count = kept;
  for (size_t i = 0; i < profile->frame_count; i++)
    if (profile->frames[i].function != PROFILE_NONE)
      profile->frames[i].function = new_index[profile->frames[i].function];
  for (size_t i = 0; i < profile->line_count; i++)
    profile->lines[i].function = new_index[profile->lines[i].function];
}

struct profile sampled_view_as_ranges(const struct profile *profile) {
  struct profile plain = {.range_count = profile->frame_count, .node_count = profile->frame_count};
  plain.ranges = allocate(plain.range_count, sizeof *plain.ranges);
  plain.nodes = allocate(plain.node_count, sizeof *plain.nodes);
  for (uint32_t i = 0; i < profile->frame_count; i++) {
    const struct profile_frame *frame = &profile->frames[i];
    plain.ranges[i].label = frame_name(profile, frame);
    plain.nodes[i] =
        (struct profile_node){.range = i, .parent = frame->parent, .self_ns = frame->self_ns};
  }
  return plain;
}
