/* Compares two sets of runs, label by label. Noise between runs dwarfs that within one, so each run
 * gives a label one value: the logarithm of its mean. */
#ifndef PROF_TOOL_COMPARISON_H
#define PROF_TOOL_COMPARISON_H

#include "base/text.h"
#include "counter_changes.h"
#include "function_changes.h"
#include "profile/profile.h"
#include "welch.h"

enum side { BASE, NEW, SIDE_COUNT };

/* With two runs a side, hardly any change is significant, and a gate would pass everything. */
enum { FEWEST_RUNS_FOR_GATE = 3 };

enum verdict {
  UNTESTED, /* too few runs have the label */
  UNCHANGED,
  FASTER,
  SLOWER,
  REGRESSION,
  ONLY_IN_BASE,
  ONLY_IN_NEW,
  VERDICT_COUNT
};

struct change {
  const char *label;
  struct moments sides[SIDE_COUNT];
  struct welch test;
  enum verdict verdict;
  struct change *next;
};

struct kind_of_run {
  const char *path;
  enum profile_moment moment;
  bool is_forked;
  uint64_t rank;
};

/* Starts as {0}. */
struct comparison {
  struct change *first, *last;
  void *by_label;
  struct counter_changes counters;
  struct function_changes functions;
  struct kind_of_run kinds[SIDE_COUNT]; /* of each side's first run */
  size_t runs[SIDE_COUNT], change_count, verdict_counts[VERDICT_COUNT];
  bool has_gate;
  double gate_percent;
};

/* Reads a profile, or fails. */
void comparison_add_run(struct comparison *comparison, enum side side, const char *path);

/* After all the runs. */
void comparison_judge(struct comparison *comparison);

enum comparison_style { PLAIN, COLOURED, MARKDOWN };
void comparison_write(struct text *out, const struct comparison *comparison,
                      enum comparison_style style);

#endif
