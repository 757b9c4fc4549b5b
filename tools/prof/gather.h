/* Turns the files that a run's processes have left into one file for the run, or for each cycle. */
#ifndef PROF_TOOL_GATHER_H
#define PROF_TOOL_GATHER_H

#include <stdbool.h>
#include <stdint.h>

struct gathering {
  bool is_only_report; /* the processes printed none; else one is printed only for a sum */
  bool is_preloaded;
  uint64_t cpu_ns;            /* of all the run's processes */
  uint64_t missing_processes; /* filled in here */
};

struct gathered {
  bool has_saved, has_missing;
};

/* Has that report follow PROF_REPORT, PROF_SORT, PROF_LIMIT and PROF_FOLD, as they are now. */
void gather_take_style(bool is_only_report);

/* From those in `parts` to STEM.json, and to the files of outputs.h with that suffix. */
struct gathered gather_profiles(const char *parts, const char *stem, const char *run_suffix,
                                struct gathering how);

/* From those in `parts`, which are removed, to that name with the suffix before its extension. */
void gather_traces(const char *parts, const char *name, const char *run_suffix);

#endif
