/* The part of a profile that needs no marks: functions, with sampled time and counted calls. Every
 * time here is processor time, and an estimate. */
#ifndef PROF_PROFILE_FUNCTIONS_H
#define PROF_PROFILE_FUNCTIONS_H

#include "base/memory.h"
#include "profile/view.h"

#define PROFILE_NONE UINT32_MAX /* as an index */

#define UNKNOWN_CODE_NAME "(unknown code)"
#define UNKNOWN_CALLERS_NAME "(unknown callers)"

enum { HIGHEST_SAMPLE_RATE = 10000 };

struct profile_sampling {
  uint64_t rate;                /* 0: the run was not sampled */
  uint64_t samples, sampled_ns; /* and the processor time that they stand for */
  uint64_t cpu_ns, wall_ns;     /* while recording was on, sampled or not */
  uint64_t process_ns;          /* all the processor time of the process, naming included */
};

/* What a library's functions were named from. */
enum naming { NAMING_NONE, NAMING_DEBUG, NAMING_SYMBOLS, NAMING_MISSING, NAMING_COUNT };
extern const char *const naming_names[NAMING_COUNT];

/* Functions of one name are one. Under recursion a sample adds to the total once. */
struct profile_function {
  const char *name;
  const char *file, *library; /* may be NULL */
  uint32_t line;
  enum naming naming;
  uint64_t samples, self_ns, total_samples, total_ns;
  uint64_t calls; /* exact */
  bool has_calls;
  bool is_hidden; /* by the view */
};

/* A node of the tree that holds both the sampled stacks and the ranges. It has a function, a range,
 * or both if the function is marked. */
struct profile_frame {
  uint32_t function, range;
  uint32_t parent; /* a lower index */
  uint32_t node;   /* of the ranges' own tree, if this frame shows that node's exact figures */
  uint64_t samples, self_ns, total_samples, total_ns;
  struct view_marks view;
};

/* The samples that fell on a line of source. */
struct profile_line {
  uint32_t function, line;
  const char *file;
  uint64_t samples, self_ns;
};

#endif
