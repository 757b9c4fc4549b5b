/* The part of a profile that the user asks to see, in report and export alike. */
#ifndef PROF_TOOL_VIEW_H
#define PROF_TOOL_VIEW_H

#include "cli.h"

struct view {
  const char **patterns;
  size_t pattern_count;
  uint64_t depth; /* 0: all levels */
};

#define VIEW_OPTIONS                                                                               \
  {"filter", required_argument, NULL, 'f'}, {"depth", required_argument, NULL, 'd'}
#define VIEW_HELP                                                                                  \
  "  --filter GLOB     only the matching labels and, in a tree, the paths through them; "          \
  "repeatable\n"                                                                                   \
  "  --depth N         only N levels of the tree, and the labels in them\n"

/* Takes one of VIEW_OPTIONS, and passes over any other. */
void view_take_option(struct view *view, int option, int argc);

bool view_matches(const struct view *view, const char *label);

/* Marks what is not to be shown, as profile/view.h describes. It changes no figure. */
void view_apply(const struct view *view, struct profile *profile);

/* Fails if the profile was saved with one label, and so without its tree. Before view_apply. */
void view_require_tree(const struct profile *profile, const char *path);

/* The note that says how the profile was cut, or NULL if it is whole. */
const char *view_note(const struct profile *profile);

/* As a node of their own. */
void view_add_counts_outside_ranges(struct profile *profile);

/* The frames as a plain call tree, with their sampled time for Self, for the writers that know only
 * that. */
struct profile view_frames_as_nodes(const struct profile *profile);

#endif
