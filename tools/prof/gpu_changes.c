#include "gpu_changes.h"

#include <stdio.h>

#include "cli.h"
#include "report/parts.h"

static const enum figure compared[GPU_CHANGE_FIGURES] = {FIGURE_DEVICE, FIGURE_DEVICE_SPAN,
                                                         FIGURE_IDLE};

struct gpu_change {
  const char *label;
  uint128 sums[GPU_CHANGE_FIGURES][2];
  bool is_on_side[2];
};

void gpu_changes_add_labels(struct gpu_changes *changes, const struct profile *run) {
  for (size_t i = 0; i < run->range_count; i++) {
    if (!run->ranges[i].work[WORK_DEVICE]) continue;
    uint32_t *index = index_in(&changes->by_label, run->ranges[i].label, 0);
    if (*index != PROFILE_NONE) continue;
    changes->changes =
        room_for_one_more(changes->changes, changes->count, sizeof *changes->changes);
    *index = (uint32_t)changes->count++;
    changes->changes[*index] = (struct gpu_change){.label = run->ranges[i].label};
  }
}

void gpu_changes_add_run(struct gpu_changes *changes, int side, const struct profile *run) {
  for (size_t figure = 0; figure < GPU_CHANGE_FIGURES; figure++) {
    if (!figure_is_measured(run, compared[figure])) continue;
    struct gpu_coverage *coverage = &changes->coverage[figure][side];
    coverage->runs++;
    if (coverage->mark != '~' && gpu_mark(run, compared[figure]))
      coverage->mark = gpu_mark(run, compared[figure]);
  }
  for (struct profile_range *range = run->ranges; range < run->ranges + run->range_count; range++) {
    uint32_t index = *index_in(&changes->by_label, range->label, 0);
    if (index == PROFILE_NONE) continue;
    changes->changes[index].is_on_side[side] = true;
    for (size_t figure = 0; figure < GPU_CHANGE_FIGURES; figure++)
      if (figure_is_measured(run, compared[figure]))
        changes->changes[index].sums[figure][side] += *figure_in(range, compared[figure]);
  }
}

static void fill_row(const void *source, size_t index, struct grid_row *row) {
  const struct gpu_changes *changes = source;
  const struct gpu_change *change = &changes->changes[index / GPU_CHANGE_FIGURES];
  size_t figure = index % GPU_CHANGE_FIGURES;
  const struct gpu_coverage *coverage = changes->coverage[figure];
  *row = (struct grid_row){.label = change->label,
                           .figures = {spell_unknown(), spell_unknown(), spell_unknown()},
                           .trailer = figures[compared[figure]].heading};
  uint64_t means[2] = {0};
  bool is_comparable = true;
  for (int side = 0; side < 2; side++) {
    if (!coverage[side].runs || !change->is_on_side[side]) {
      is_comparable = false;
      continue;
    }
    is_comparable &= coverage[side].mark != '+';
    means[side] = divide_rounding(change->sums[figure][side], coverage[side].runs);
    struct spelling text = spell_duration(means[side]);
    row->figures[side] = coverage[side].mark == '~'   ? spell_as_estimate(text)
                         : coverage[side].mark == '+' ? spell_as_lower_bound(text, means[side])
                                                      : text;
  }
  if (is_comparable && means[0])
    snprintf(row->figures[2].text, sizeof row->figures[2].text, "%s%+.1f%%",
             coverage[0].mark || coverage[1].mark ? "~" : "",
             100 * ((double)means[1] / (double)means[0] - 1));
}

struct grid gpu_changes_grid(const struct gpu_changes *changes) {
  static const char *const headings[] = {"Base", "New", "Change", NULL};
  return (struct grid){.headings = headings,
                       .trailer_heading = "Figure",
                       .row_count = changes->count * GPU_CHANGE_FIGURES,
                       .fill_row = fill_row,
                       .source = changes};
}
