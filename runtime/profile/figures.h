/* The rows of figures.def as a table, for code that treats all figures alike. Pure functions. */
#ifndef PROF_PROFILE_FIGURES_H
#define PROF_PROFILE_FIGURES_H

#include "profile/profile.h"

enum figure_kind { KIND_SUM, KIND_STATISTIC, KIND_WORK, KIND_PEAK };
enum figure_unit { OF_NUMBER, OF_TIME, OF_BYTES };

enum figure_flag {
  IN_TABLE = 1,
  IN_STATS = 2,
  IS_OPTIONAL = 4,      /* it is shown only if a feature has set profile->measures for it */
  NEEDS_DURATIONS = 8,  /* it is not known where no call has a duration */
  NEEDS_HISTOGRAM = 16, /* it is not known unless the histogram holds every call */
  NEEDS_TREE = 32,      /* it is not known for a span, which is in no call tree */
  FROM_GPU = 64,        /* it is a lower bound where GPU records are missing */
  IF_SORTED = 128,      /* it is a column only when the rows are sorted by it */
  IN_GPU_TABLE = 256,
  FROM_CUDA_CALLS = 512, /* it is a lower bound where CUPTI stopped part of the way */
  WORK_COLUMN = IN_TABLE | IS_OPTIONAL | NEEDS_TREE,
  GPU_TIME_COLUMN = IN_GPU_TABLE | IS_OPTIONAL | NEEDS_TREE,
  CUDA_CALL_COLUMN = GPU_TIME_COLUMN | FROM_CUDA_CALLS,
};

struct figure_row {
  enum figure_kind kind;
  const char *key, *heading;
  enum figure_unit unit;
  unsigned flags;
  size_t offset; /* in struct profile_range */
  size_t index; /* its enum work_kind or enum memory_kind; a statistic's offset in a distribution */
};
extern const struct figure_row figures[FIGURE_END];

/* What PROF_SORT, --sort and --value take. Some are NULL. */
extern const char *const figure_names[FIGURE_END];

/* Lists what is partial, by those names and as "calls" and "samples". Returns how many there are.
 */
enum { PARTIAL_NAME_COUNT = FIGURE_END + 2 };
size_t partial_names(const struct profile_partial *partial, const char *names[PARTIAL_NAME_COUNT]);

#define FOR_EACH_FIGURE(id) for (enum figure id = FIGURE_COUNT; (id) < FIGURE_END; (id)++)

static inline uint64_t *figure_in(const struct profile_range *range, enum figure id) {
  return (uint64_t *)((const char *)range + figures[id].offset);
}

/* Memory peaks have the same statistics as durations, so this takes any distribution. */
static inline uint64_t *statistic_in(const struct distribution *values, enum figure id) {
  return (uint64_t *)((const char *)values + figures[id].index);
}

#define FIGURE_BIT(id) (UINT64_C(1) << (id))

static inline bool statistic_is_known(const struct distribution *values, enum figure id) {
  return values->count && !(values->unknown & FIGURE_BIT(id)) &&
         (values->has_percentiles || !(figures[id].flags & NEEDS_HISTOGRAM));
}

/* What a merged profile keeps of each rank: the table's columns, and Self for its summary. */
static inline bool figure_is_in_rank_row(enum figure id) {
  return figures[id].flags & (IN_TABLE | IF_SORTED) || id == FIGURE_SELF || id == FIGURE_MEDIAN;
}

/* Whether it is a statistic or a peak that subtracting could not give. */
static inline bool figure_is_lost(const struct profile_range *range, enum figure id) {
  if (figures[id].kind == KIND_PEAK)
    return range->peak[figures[id].index].unknown & FIGURE_BIT(FIGURE_MAX);
  return range->time.unknown & FIGURE_BIT(id);
}

static inline bool figure_is_measured(const struct profile *profile, enum figure id) {
  if (figures[id].kind == KIND_PEAK) return profile->tracks_memory[figures[id].index];
  return !(figures[id].flags & IS_OPTIONAL) || profile->measures[id];
}

#endif
