#include "view.h"

#include <fnmatch.h>
#include <string.h>

#include "profile/frames.h"
#include "report/parts.h"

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

/* A range or a function. */
struct subject {
  bool is_match, is_in_shown_branch;
};

/* A node or a frame. */
struct branch {
  uint32_t parent, level;
  bool is_match;
  struct view_marks *marks;
};

static void mark_tree(const struct view *view, struct branch *branches, size_t count) {
  for (size_t i = 0; i < count; i++) {
    struct branch *branch = &branches[i];
    const struct branch *parent = branch->parent == PROFILE_NONE ? NULL : &branches[branch->parent];
    branch->level = parent ? parent->level + 1 : 1;
    *branch->marks = (struct view_marks){
        .leads_to_match = branch->is_match,
        .is_outside_matches = !branch->is_match &&
                              (parent ? parent->marks->is_outside_matches : view->pattern_count)};
  }
  for (size_t i = count; i-- > 0;) {
    struct view_marks *marks = branches[i].marks;
    marks->is_hidden = (marks->is_outside_matches && !marks->leads_to_match) ||
                       (view->depth && branches[i].level > view->depth);
    if (branches[i].parent != PROFILE_NONE)
      branches[branches[i].parent].marks->leads_to_match |= marks->leads_to_match;
  }
}

static void mark_nodes(const struct view *view, struct profile *profile, struct subject *ranges) {
  struct branch *branches = allocate(profile->node_count, sizeof *branches);
  for (size_t i = 0; i < profile->node_count; i++) {
    struct profile_node *node = &profile->nodes[i];
    branches[i] = (struct branch){
        .parent = node->parent, .is_match = ranges[node->range].is_match, .marks = &node->view};
  }
  mark_tree(view, branches, profile->node_count);
  for (size_t i = 0; i < profile->node_count; i++)
    ranges[profile->nodes[i].range].is_in_shown_branch |= !profile->nodes[i].view.is_hidden;
}

/* A sampled profile shows one tree, that of its frames. So the levels are counted there, and each
 * node goes with the frame that shows it. */
static void mark_frames(const struct view *view, struct profile *profile, struct subject *ranges,
                        struct subject *functions) {
  struct branch *branches = allocate(profile->frame_count, sizeof *branches);
  for (size_t i = 0; i < profile->frame_count; i++) {
    struct profile_frame *frame = &profile->frames[i];
    branches[i] = (struct branch){
        .parent = frame->parent,
        .is_match = (frame->range != PROFILE_NONE && ranges[frame->range].is_match) ||
                    (frame->function != PROFILE_NONE && functions[frame->function].is_match),
        .marks = &frame->view};
  }
  mark_tree(view, branches, profile->frame_count);
  for (size_t i = 0; i < profile->frame_count; i++) {
    const struct profile_frame *frame = &profile->frames[i];
    if (frame->node != PROFILE_NONE) profile->nodes[frame->node].view = frame->view;
    if (frame->view.is_hidden) continue;
    if (frame->range != PROFILE_NONE) ranges[frame->range].is_in_shown_branch = true;
    if (frame->function != PROFILE_NONE) functions[frame->function].is_in_shown_branch = true;
  }
  /* The frame that shows a node's parent may be on another path, which is hidden. */
  for (size_t i = profile->node_count; i-- > 0;)
    if (profile->nodes[i].parent != PROFILE_NO_PARENT)
      profile->nodes[profile->nodes[i].parent].view.is_hidden &= profile->nodes[i].view.is_hidden;
}

static bool hides_row(const struct view *view, struct subject subject, bool is_in_tree) {
  return (view->pattern_count && !subject.is_match) ||
         (view->depth && is_in_tree && !subject.is_in_shown_branch);
}

static void describe(const struct view *view, struct profile_view *description) {
  if (view->depth) description->depth = view->depth;
  for (size_t i = 0; i < view->pattern_count; i++)
    description->filter =
        i ? joined(description->filter, " or ", view->patterns[i]) : view->patterns[0];
}

void view_require_tree(const struct profile *profile, const char *path) {
  if (profile->view.filter && !profile->node_count)
    fail("%s: it has no call tree, since prof_save_label saved it; prof_save keeps the tree", path);
}

void view_apply(const struct view *view, struct profile *profile) {
  if (!view->pattern_count && !view->depth) return;
  describe(view, &profile->view);
  struct subject *ranges = allocate(profile->range_count, sizeof *ranges);
  struct subject *functions = allocate(profile->function_count, sizeof *functions);
  bool has_match = false;
  for (size_t i = 0; i < profile->range_count; i++)
    has_match |= ranges[i].is_match = view_matches(view, profile->ranges[i].label);
  for (size_t i = 0; i < profile->function_count; i++)
    has_match |= functions[i].is_match = view_matches(view, profile->functions[i].name);
  if (view->pattern_count && !has_match)
    fail("no label matches --filter %s; * stands for any text", profile->view.filter);

  if (profile->frame_count)
    mark_frames(view, profile, ranges, functions);
  else
    mark_nodes(view, profile, ranges);
  for (size_t i = 0; i < profile->range_count; i++)
    profile->ranges[i].is_hidden = hides_row(view, ranges[i], profile->ranges[i].is_in_tree);
  for (size_t i = 0; i < profile->function_count; i++)
    profile->functions[i].is_hidden = hides_row(view, functions[i], profile->frame_count);
}

static void append(void *string, const char *bytes, size_t size) { strncat(string, bytes, size); }

const char *view_note(const struct profile *profile) {
  enum { ROOM_FOR_WORDS = 256, LONGEST_ESCAPE = 4 };
  if (!view_is_cut(&profile->view)) return NULL;
  size_t filter_size = profile->view.filter ? strlen(profile->view.filter) : 0;
  char *note = allocate(LONGEST_ESCAPE * filter_size + ROOM_FOR_WORDS, 1);
  struct text out = {.deliver = append, .destination = note};
  notes_describe_view(&out, &profile->view);
  text_flush(&out);
  return note;
}

void view_add_counts_outside_ranges(struct profile *profile) {
  const int128 *by_counter = profile_counted_outside_ranges(profile, &heap);
  require_memory(by_counter);
  amounts outside = NULL;
  for (size_t i = 0; i < profile->counter_count; i++)
    require_memory(amounts_add(&outside, i, by_counter[i], &heap));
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

struct profile view_frames_as_nodes(const struct profile *profile) {
  struct profile plain = {.range_count = profile->frame_count,
                          .node_count = profile->frame_count,
                          .view = profile->view};
  plain.ranges = allocate(plain.range_count, sizeof *plain.ranges);
  plain.nodes = allocate(plain.node_count, sizeof *plain.nodes);
  for (uint32_t i = 0; i < profile->frame_count; i++) {
    const struct profile_frame *frame = &profile->frames[i];
    plain.ranges[i].label = frame_name(profile, frame);
    plain.nodes[i] = (struct profile_node){
        .range = i, .parent = frame->parent, .self_ns = frame->self_ns, .view = frame->view};
  }
  return plain;
}
