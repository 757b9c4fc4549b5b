/* What --filter and --depth do to a profile's functions and frames. */
#ifndef PROF_TOOL_SAMPLED_VIEW_H
#define PROF_TOOL_SAMPLED_VIEW_H

#include "view.h"

bool sampled_view_has_match(const struct view *view, const struct profile *profile);

/* After the same has been done to the ranges. A function that is left out keeps its place, with no
 * figures. */
void sampled_view_apply(const struct view *view, struct profile *profile);

/* See view_drop_hidden_ranges. */
void sampled_view_drop_hidden_functions(struct profile *profile);

/* The frames as a plain call tree, with their sampled time for Self, for the writers that know only
 * that. */
struct profile sampled_view_as_ranges(const struct profile *profile);

#endif
