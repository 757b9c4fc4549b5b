/* A profile: a plain snapshot of what was recorded, summed over threads. It is all that the writers
 * know of recording. */
#ifndef PROF_REPORT_PROFILE_H
#define PROF_REPORT_PROFILE_H

#include "base/compiler.h"

struct profile_range {
  const char *label;
  const char *file; /* NULL for a label that was made at run time */
  uint32_t line;
  bool is_timed; /* false when no call has a duration: the times below then mean nothing */
  uint64_t count;
  uint64_t total_ns, self_ns, mean_ns, min_ns, max_ns;
  uint64_t recursive_count; /* calls that add nothing to the total */
  uint64_t abandoned_count; /* calls that were left without reaching their end */
  uint64_t open_count;      /* calls that were in progress when the snapshot was taken */
};

#define PROFILE_NO_PARENT UINT32_MAX

struct profile_node {
  uint32_t range;  /* an index into the ranges */
  uint32_t parent; /* a lower index into the nodes, or PROFILE_NO_PARENT */
  uint64_t count;  /* 0 where a marker went on after the range around it had ended */
  uint64_t self_ns;
  uint64_t total_ns; /* its self plus its children's totals */
};

enum profile_moment { PROFILE_WHILE_RUNNING, PROFILE_AT_EXIT, PROFILE_AT_SIGNAL };

struct profile {
  struct profile_range *ranges; /* in order of first entry */
  size_t range_count;
  struct profile_node *nodes;
  size_t node_count;
  enum profile_moment moment;
  const char *signal_name; /* with PROFILE_AT_SIGNAL */
  int forked_pid;          /* 0 unless the process is a forked child */
};

#endif
