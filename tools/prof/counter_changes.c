#include "counter_changes.h"

#include <math.h>
#include <search.h>
#include <string.h>

#include "cli.h"
#include "report/spelling.h"

struct counter_change {
  const char *label, *counter;
  int128 sums[2];
};

static int by_names(const void *first, const void *second) {
  const struct counter_change *a = first, *b = second;
  int order = strcmp(a->label, b->label);
  return order ? order : strcmp(a->counter, b->counter);
}

static struct counter_change *change_of(struct counter_changes *changes, const char *label,
                                        const char *counter) {
  struct counter_change **known = tfind(
      &(struct counter_change){.label = label, .counter = counter}, &changes->by_names, by_names);
  if (known) return *known;
  struct counter_change *change = allocate(1, sizeof *change);
  *change = (struct counter_change){.label = copy_text(label), .counter = copy_text(counter)};
  require_memory(tsearch(change, &changes->by_names, by_names));
  changes->changes = (struct counter_change **)room_for_one_more((void *)changes->changes,
                                                                 changes->count, sizeof(void *));
  return changes->changes[changes->count++] = change;
}

void counter_changes_add_run(struct counter_changes *changes, int side, const struct profile *run) {
  changes->runs[side]++;
  const int128 *outside = profile_counted_outside_ranges(run, &heap);
  require_memory(outside);
  for (size_t i = 0; i < run->counter_count; i++)
    if (outside[i])
      change_of(changes, NO_RANGE_LABEL, run->counter_names[i])->sums[side] += outside[i];
  for (const struct profile_range *range = run->ranges; range < run->ranges + run->range_count;
       range++)
    FOR_EACH_AMOUNT (each, range->counted)
      if (range->count && each->value)
        change_of(changes, range->label, run->counter_names[each->counter])->sums[side] +=
            each->value;
}

static void fill_row(const void *source, size_t index, struct grid_row *row) {
  const struct counter_changes *changes = source;
  const struct counter_change *change = changes->changes[index];
  double means[2];
  *row = (struct grid_row){.label = change->label, .trailer = change->counter};
  for (int side = 0; side < 2; side++) {
    row->figures[side] = spell_ratio(change->sums[side], changes->runs[side]);
    means[side] = (double)change->sums[side] / (double)changes->runs[side];
  }
  row->figures[2] = spell_unknown();
  if (change->sums[0])
    snprintf(row->figures[2].text, sizeof row->figures[2].text, "%+.1f%%",
             100 * (means[1] - means[0]) / fabs(means[0]));
}

struct grid counter_changes_grid(const struct counter_changes *changes) {
  static const char *const headings[] = {"Base", "New", "Change", NULL};
  return (struct grid){.headings = headings,
                       .trailer_heading = "Counter",
                       .row_count = changes->count,
                       .fill_row = fill_row,
                       .source = changes};
}
