/* The call tree in the forms that flame graph tools read. */
#ifndef PROF_TOOL_FLAME_H
#define PROF_TOOL_FLAME_H

#include "report/report.h"

/* What sizes the frames. A column that does not add up, such as p95, gives each node its label's
 * figure. */
struct flame_value {
  enum figure column;
  bool is_counter; /* then the column means nothing */
  size_t counter;
  bool is_samples; /* then the column means nothing either */
};

/* A line for each node: its path with semicolons, and its own value. */
void flame_write_folded(struct text *out, const struct profile *profile, struct flame_value value);

/* Nested {name, value, children}, where a value includes those of the children. */
void flame_write_tree(struct text *out, const struct profile *profile, struct flame_value value);

#endif
