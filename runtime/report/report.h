/* Writes a profile as text. Uses neither stdio nor malloc, and keeps no state. */
#ifndef PROF_REPORT_REPORT_H
#define PROF_REPORT_REPORT_H

#include "base/memory.h"
#include "base/text.h"
#include "report/figures.h"
#include "report/profile.h"

enum report_part { REPORT_TABLE, REPORT_STATS, REPORT_TREE, REPORT_PART_COUNT };
extern const char *const report_part_names[REPORT_PART_COUNT];

enum sort_key {
  SORT_ENTRY,
  SORT_LABEL,
  SORT_COUNT,
  SORT_TOTAL,
  SORT_SELF,
  SORT_MEAN,
  SORT_MIN,
  SORT_MAX,
  SORT_MEDIAN,
  SORT_P95,
  SORT_P99,
  SORT_STD,
  SORT_FIRST,
  SORT_LAST,
  SORT_KERNELS,
  SORT_DEVICE,
  SORT_COPIED,
  SORT_ALLOCATED,
  SORT_PEAK,
  SORT_HOST_ALLOCATED,
  SORT_HOST_PEAK,
  SORT_KEY_COUNT
};
extern const char *const sort_key_names[SORT_KEY_COUNT];

/* The figure of that column; 0 for the first two keys. */
uint64_t report_figure(const struct profile_range *range, enum sort_key key);

#define REPORT_ALL_ROWS UINT64_MAX

struct report_style {
  unsigned parts; /* a bit for each enum report_part */
  enum sort_key sort;
  uint64_t limit;
  enum time_unit unit;
  bool has_colour;
  const char *group;      /* named in each heading; may be NULL */
  const char *only_label; /* NULL: every label */
  uint64_t iterations;    /* above 0: also give figures for one iteration */
};

/* Writes nothing for a profile with no rows. Returns false if memory ran out. */
bool report_write(struct text *out, const struct profile *profile, const struct report_style *style,
                  struct scratch *scratch);

#endif
