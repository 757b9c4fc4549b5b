/* A profile: a plain snapshot of what was recorded, summed over threads. It is all that the writers
 * know of recording. */
#ifndef PROF_PROFILE_PROFILE_H
#define PROF_PROFILE_PROFILE_H

#include "base/memory.h"
#include "profile/amounts.h"
#include "profile/device_work.h"
#include "profile/functions.h"

enum memory_kind { MEMORY_DEVICE, MEMORY_HOST, MEMORY_KIND_COUNT };

/* The first two are not figures, but rows can be sorted by them too. */
enum figure {
  FIGURE_ENTRY,
  FIGURE_LABEL,
#define FIGURE(kind, id, ...) FIGURE_##id,
#include "profile/figures.def"
  FIGURE_END
};

/* The work that ranges cause, such as kernels and allocations. */
enum work_kind {
#define WORK(id, ...) WORK_##id,
#include "profile/figures.def"
  WORK_KIND_COUNT
};

/* A bar of a histogram. */
struct point {
  uint64_t value, count;
};

/* The distribution of the durations, or of the memory peaks, of a label's calls. */
struct distribution {
  uint64_t count; /* with 0, the rest mean nothing */
#define STATISTIC(id, key, ...) uint64_t key;
#include "profile/figures.def"
  uint64_t first_at_ns, last_at_ns; /* when the first and the last call ended */
  bool has_percentiles;             /* false if the points do not cover every call */
  struct point *points; /* ascending; exact for a few calls, and else the middles of buckets */
  size_t point_count;
  uint64_t unknown; /* a bit for each enum figure that is not known, as in an interval; it is 0 */
};

/* A call that was in progress at the snapshot, and its duration so far. */
struct open_call {
  uint64_t ns;
  struct open_call *next;
};

/* A range's figures on one rank; see figure_is_in_rank_row. */
struct rank_row {
  uint64_t rank;
  uint64_t figures[FIGURE_END];
};

/* A range's Total, over the ranks that have it. Reports count the other ranks too, as 0. */
struct across_ranks {
  uint64_t count; /* with 0, the rest mean nothing */
  uint64_t min_ns, max_ns, slowest_rank;
  struct rank_row *rows; /* `count` of them, in order of rank; NULL if they were not kept */
};

/* A label's figures. A range with a count of 0 only names tree nodes, and has no row. */
struct profile_range {
  const char *label;
  const char *file; /* NULL for a label that was made at run time */
  uint32_t line;
#define SUM(id, key, ...) uint64_t key;
#include "profile/figures.def"
  struct distribution time;
  bool is_in_tree;                /* false for spans: self, work and peaks then mean nothing */
  uint64_t work[WORK_KIND_COUNT]; /* with that of the ranges inside it */
  struct distribution peak[MEMORY_KIND_COUNT]; /* how far memory rose in each call */
  struct across_ranks across_ranks;
  amounts counted, counted_self;
  bool is_hidden;               /* by the view */
  struct open_call *open_calls; /* only while running */
};

struct profile_thread_row {
  uint32_t range;
  bool is_timed;
  uint64_t count, total_ns, mean_ns, min_ns, max_ns;
};

struct profile_thread {
  uint64_t id;
  const char *name;
  uint64_t earlier_threads; /* finished ones whose figures are in here too */
  struct profile_thread_row *rows;
  size_t row_count;
};

struct profile_run {
  const char *command, *host; /* may be NULL */
  uint64_t pid, rank, start_time;
  uint64_t id;         /* tells apart the programs that have had this pid; 0: not known */
  uint64_t resets;     /* how often all that was recorded has been forgotten */
  uint64_t world_size; /* 0: not known */
  bool has_rank, is_forked;
  bool is_before_exec; /* the process went on as another program */
  bool has_peers;      /* PROF_RANKS chose more than rank 0 */
};

/* The steps that a schedule kept. */
struct profile_steps {
  bool is_scheduled;
  uint64_t first, count; /* of whole steps */
};

/* The part of a run between two of its profiles, as times since its start. */
struct profile_interval {
  bool is_set;
  uint64_t from_ns, to_ns;
};

/* What only some of a merged profile's parts recorded, so that the sums are lower bounds. */
struct profile_partial {
  bool figures[FIGURE_END];
  bool calls, samples; /* of functions */
};

#define PROFILE_NO_PARENT UINT32_MAX

/* A node's Total on each thread of its OpenMP teams. One that never entered it counts as 0. */
struct across_threads {
  uint64_t count; /* 0 unless a team shared it */
  uint64_t min_ns, mean_ns, max_ns;
};

struct profile_node {
  uint32_t range;      /* an index into the ranges */
  uint32_t parent;     /* a lower index into the nodes, or PROFILE_NO_PARENT */
  uint64_t count;      /* 0 where a marker went on after the range around it had ended */
  uint64_t self_calls; /* those of its count that the label made of itself */
  uint64_t open_count; /* those in progress; only while running */
  uint64_t self_ns;
  uint64_t total_ns;  /* its self plus its children's totals, less their worker_ns */
  uint64_t worker_ns; /* the part of total_ns that ran on other threads than its parent's call */
  struct across_threads across_threads;
  uint64_t work[WORK_KIND_COUNT]; /* without its children's */
  amounts counted;                /* likewise */
  struct device_work *launched;   /* likewise; kernels have their short names here */
  struct view_marks view;
};

struct profile_kernel {
  const char *name;
  uint64_t count, timed_count;
  uint64_t total_ns, min_ns, max_ns; /* of the timed launches */
  bool lacks_extremes;               /* the last two are not known, as in an interval */
  const char *short_name;            /* may be NULL */
  struct launch_shape shape;         /* of its longest launch */
  bool has_other_shapes;
};

struct profile_gpu {
  bool is_traced; /* without it, kernels, device time and copies are not known */
  bool is_stopped_by_fork;
  bool is_interrupted; /* CUPTI stopped part of the way, so later CUDA calls were not seen */
  bool may_lag;        /* the latest work may not have been reported */
  uint64_t lost_records, unfinished_records;
  uint64_t late_ns;    /* work that was reported too late to be taken from the idle time */
  uint64_t late_spans; /* records that came too late to lengthen their calls' device spans */
  struct profile_kernel *kernels;
  size_t kernel_count;
  struct device_work *copies; /* and fills; in ranges or not */
};

/* Begins and ends that waited for a device, or could not. */
struct profile_waits {
  uint64_t count, total_ns;
  uint64_t skipped_in_capture, skipped_in_host_function, skipped_for_framework;
};

/* What the runtime itself costs. All are 0 where that is not known. */
struct profile_overhead {
  uint64_t timed_ps, inside_ps; /* a timed call in all, and the part within its own duration */
  uint64_t untimed_ps;
  /* The time that the profile covers or, if it is more, the sum of its ranges' Self times. */
  uint64_t run_ns;
};

/* prof run names its folder in this variable. A process keeps an empty file with that ending there,
 * from its first range until its last report. */
#define RUN_PARTS_VARIABLE "PROF_RUN_PARTS"
#define SIGNED_IN_ENDING ".running"

/* For a count of them. */
#define MISSING_PROCESSES_MESSAGE                                                                  \
  "ranges are missing from %lu of the run's processes, which made no last report. They ended by "  \
  "_exit, exec or SIGKILL, as Python's workers do, or are still running; prof run --sample or "    \
  "PROF_FLUSH saves them"

enum profile_moment {
  PROFILE_WHILE_RUNNING,
  PROFILE_AT_EXIT,
  PROFILE_AT_SIGNAL,
  PROFILE_AT_CYCLE_END,
  PROFILE_MOMENT_COUNT
};

struct profile {
  struct profile_range *ranges; /* in order of first entry */
  size_t range_count;
  struct profile_node *nodes;
  size_t node_count;
  bool is_tree_regrouped;         /* a path may hold the time of others with the same labels */
  uint64_t work[WORK_KIND_COUNT]; /* in ranges or not */
  const char **counter_names;
  size_t counter_count;
  amounts counted;           /* in ranges or not */
  bool measures[FIGURE_END]; /* for the optional figures other than peaks */
  bool tracks_memory[MEMORY_KIND_COUNT];
  struct profile_sampling sampling;
  struct profile_function *functions;
  struct profile_frame *frames;
  struct profile_line *lines;
  size_t function_count, frame_count, line_count;
  struct profile_gpu gpu;
  struct profile_waits waits;
  struct profile_overhead overhead;
  enum profile_moment moment;
  const char *signal_name; /* with PROFILE_AT_SIGNAL */
  struct profile_run run;
  struct profile_steps steps;
  struct profile_view view;
  uint64_t *ranks;       /* of a merged profile; ascending */
  uint64_t *rank_run_ns; /* the overhead.run_ns of each; NULL or 0 where that is not known */
  size_t rank_count;
  uint64_t process_count;     /* of a merged profile; else 0 */
  uint64_t missing_processes; /* those that recorded ranges and made no last report */
  struct profile_partial partial;
  struct profile_interval interval;
  uint64_t duration_ns;
  uint64_t times_blocked; /* the process's voluntary context switches: sleeps, locks and I/O */
  bool has_times_blocked;
  uint64_t stalled_ns; /* the part of the duration in which the main thread waited for a core */
  struct profile_thread *threads; /* only in a profile for a file */
  size_t thread_count;
};

/* Sets each node's total from the self times. False if they are too large to add. */
bool profile_add_up_tree(struct profile *profile);

/* Sets each range's own device time from the tree. */
void profile_add_up_self_device(struct profile *profile);

/* The least and the mean of a range's Total on the ranks of a merged profile. A rank that never
 * entered it counts as 0. */
uint64_t profile_rank_min_ns(const struct profile *profile, const struct profile_range *range);
uint64_t profile_rank_mean_ns(const struct profile *profile, const struct profile_range *range);

/* Whether the label is `plain`, with or without a tag. */
bool label_is_of(const char *label, const char *plain);

/* An amount for each counter. NULL if memory ran out. */
int128 *profile_counted_outside_ranges(const struct profile *profile, struct scratch *scratch);
#define NO_RANGE_LABEL "(no range)"

/* Its index, or the number of counters if there is none. */
size_t profile_find_counter(const struct profile *profile, const char *name);

static inline bool range_has_row(const struct profile_range *range) {
  return range->count && !range->is_hidden;
}

static inline bool profile_is_empty(const struct profile *profile) {
  return !profile->range_count && !profile->counted && !profile->function_count;
}

/* Whether the devices may have done work whose time is not known. */
static inline bool gpu_has_gaps(const struct profile_gpu *gpu) {
  return gpu->lost_records || gpu->unfinished_records || gpu->may_lag;
}

/* For a report that is of some ranges alone. */
static inline void gpu_drop_tables(struct profile_gpu *gpu) {
  gpu->kernel_count = 0;
  gpu->copies = NULL;
}

static inline bool profile_tracks_any_memory(const struct profile *profile) {
  return profile->tracks_memory[MEMORY_DEVICE] || profile->tracks_memory[MEMORY_HOST];
}

#endif
