/* Who calls whom, and for how long: a tree of ranges or of frames, summed by pairs of names.
 *
 * Under recursion a name is on the stack several times, and each moment must count for it once. It
 * goes to the caller of the outermost call, and to the callee of the innermost. So a name's callers
 * add up to its Total, and so do its callees with its Self, unless OpenMP workers ran some. */
#ifndef PROF_TOOL_CALL_GRAPH_H
#define PROF_TOOL_CALL_GRAPH_H

#include "profile/profile.h"

struct call_edge {
  uint32_t other;           /* the name at its other end; PROFILE_NONE for no caller */
  uint64_t count, total_ns; /* the count is of calls, or of samples */
  bool has_time;            /* false if recursion gives all of it to other edges */
  bool is_recursive;        /* the name is called while it is open, or the callee leads to that */
  bool is_estimate;         /* recursion was folded, so it may share time with another edge */
};

struct call_edges {
  struct call_edge *edges;
  size_t count;
  uint64_t total_ns; /* for callees, with the Self time */
};

/* A name's place in the graph. */
struct call_vertex {
  struct call_edges callers, callees;
  uint64_t self_ns, self_samples;
  uint64_t recursive_count;
};

/* A vertex for each range, or for each function, at its index. */
struct call_vertex *call_graph_of_ranges(const struct profile *profile);
struct call_vertex *call_graph_of_functions(const struct profile *profile);

#endif
