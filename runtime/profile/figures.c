#include "profile/figures.h"

#define PLACE(member) offsetof(struct profile_range, member)
#define PLACE_OF_SUM(id, key) PLACE(key), 0
#define PLACE_OF_STATISTIC(id, key) PLACE(time.key), offsetof(struct distribution, key)
#define PLACE_OF_WORK(id, key) PLACE(work[WORK_##id]), WORK_##id
#define PLACE_OF_PEAK(id, key) PLACE(peak[key].max), key

const struct figure_row figures[] = {
#define FIGURE(kind, id, key, name, heading, unit, flags)                                          \
  [FIGURE_##id] = {KIND_##kind, #key, heading, OF_##unit, flags, PLACE_OF_##kind(id, key)},
#include "profile/figures.def"
};

const char *const figure_names[] = {
    "entry",
    "label",
#define FIGURE(kind, id, key, name, ...) name,
#include "profile/figures.def"
};

size_t partial_names(const struct profile_partial *partial, const char *names[PARTIAL_NAME_COUNT]) {
  size_t count = 0;
  FOR_EACH_FIGURE (id)
    if (partial->figures[id]) names[count++] = figure_names[id];
  if (partial->calls) names[count++] = "calls";
  if (partial->samples) names[count++] = "samples";
  return count;
}
