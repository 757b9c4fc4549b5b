/* What --filter and --depth leave on a profile. A view only marks what it does not show, so every
 * figure stays that of the whole run. All zeros is the whole profile. */
#ifndef PROF_PROFILE_VIEW_H
#define PROF_PROFILE_VIEW_H

#include "base/compiler.h"

struct profile_view {
  const char *filter; /* the labels that were asked for, as the note words them; may be NULL */
  uint64_t depth;     /* 0: all levels */
  /* Set once the hidden branches have been taken out, since it cannot then be worked out. */
  const struct accuracy *node_accuracy, *range_accuracy;
};

/* The marks of a node or a frame. All that lies under a hidden one is hidden. */
struct view_marks {
  bool is_hidden;
  bool is_outside_matches; /* neither it nor any of its callers matches the filter */
  bool leads_to_match;     /* it matches, or something under it does */
};

static inline bool view_is_cut(const struct profile_view *view) {
  return view->filter || view->depth;
}

#endif
