/* Compares two sets of runs, label by label. The steps are in files of their own: moved_lambdas.c
 * matches names, readings.c takes each label's figures from the runs, verdicts.c judges them, and
 * comparison_table.c writes the result. */
#ifndef PROF_TOOL_COMPARISON_H
#define PROF_TOOL_COMPARISON_H

#include "base/text.h"
#include "counter_changes.h"
#include "function_changes.h"
#include "gpu_changes.h"
#include "profile/profile.h"
#include "shift.h"

/* With two runs a side, hardly any change is significant. */
enum { FEWEST_RUNS_FOR_GATE = 3 };

/* What a run tells of a label. The first three measure its cost: each leaves out more noise than
 * the one before, and with it more of what could have become slower. */
enum measure {
  TOTAL,          /* for ranks, the slowest one's */
  WITHOUT_STALLS, /* as if each call far above the median had been an average one */
  AT_FULL_SPEED,  /* as if every call had been at the 5th percentile; for ranks, the median */
  CALL_COUNT,
  MEDIAN_CALL,
  PROCESSOR_TIME,
  MEASURE_COUNT
};

/* 0 where the run lacks the label or the measure. */
struct reading {
  double of[MEASURE_COUNT];
};

enum verdict {
  UNTESTED, /* too few runs have the label */
  UNCHANGED,
  FASTER,
  SLOWER,
  UNDECIDED, /* the gate can neither show a regression nor rule one out */
  REGRESSION,
  ONLY_IN_BASE,
  ONLY_IN_NEW,
  VERDICT_COUNT
};

/* A row of the comparison: a label, or a sum of labels. */
struct change {
  const char *label;
  struct reading *readings[SIDE_COUNT]; /* one for each run */
  size_t run_counts[SIDE_COUNT];        /* of the runs that have the label */
  size_t part_count;                    /* of a sum over tags */
  bool is_estimate[SIDE_COUNT], is_of_ranks;
  bool matters; /* it is costly enough that the gate cannot pass without it */

  struct shift shifts[MEASURE_COUNT];
  bool has_shift[MEASURE_COUNT];
  enum measure cost;   /* the one of the first three that could be measured best */
  enum measure reason; /* the one that the verdict rests on */
  enum verdict verdict;
};

struct runs {
  struct profile *profiles;
  const char *first_path;
  size_t count;
};

struct move {
  const char *from, *to;
};

/* Starts as {0}, but for the first three fields. */
struct comparison {
  bool has_gate, is_markdown;
  double gate_percent;

  struct runs runs[SIDE_COUNT];
  struct move *moves;
  struct change **changes;
  size_t move_count, change_count, tested_count, verdict_counts[VERDICT_COUNT];
  size_t runs_needed;                   /* on each side, to decide what is undecided */
  struct shift duration, times_blocked; /* of the whole run; {0} where a run lacks the figure */
  bool blocks_more;                     /* so the new runs' long calls may not be stalls */
  bool is_longer_unjudged;              /* the whole run is over the limit, and yet no row is */
  struct counter_changes counters;
  struct function_changes functions;
  struct gpu_changes gpu;
};

#define COMPARISON_OPTIONS_HELP                                                                    \
  "  --fail-above PERCENT   exit 1 if a label became slower by more than this, 0 if that is\n"     \
  "                         ruled out, and 2 if the runs cannot tell; it needs at least 3 runs\n"  \
  "                         on each side, and 10 is good\n"                                        \
  "  --markdown             print Markdown\n"

/* Reads --fail-above's value from optarg, or fails. */
void comparison_set_gate(struct comparison *comparison);

/* Fails if the gate is asked for only among the arguments that follow the options, and end in NULL.
 * A command might ignore it there, and every comparison would then pass. */
void comparison_refuse_late_gate(const struct comparison *comparison, char **arguments);

/* Whether the job had ranks that the profile does not hold. */
bool lacks_ranks(const struct profile *run);

/* Reads a profile, or fails. */
void comparison_add_run(struct comparison *comparison, enum side side, const char *path);

/* After all the runs: judges them and prints the result. Returns prof's exit status, or fails. */
int comparison_finish(struct comparison *comparison);

void comparison_write(struct text *out, const struct comparison *comparison);

#endif
