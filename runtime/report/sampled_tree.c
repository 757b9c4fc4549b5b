/* The one tree of sampled frames and exact ranges, as text. */
#include <string.h>

#include "base/sort.h"
#include "profile/frames.h"
#include "report/outline.h"

enum column { COUNT, TOTAL, SAMPLED, SELF, SHARE, SAMPLES, DEVICE, COLUMN_COUNT };

/* A profile with no ranges has no use for the exact columns. */
static enum column first_column(const struct profile *profile) {
  return profile->node_count ? COUNT : SAMPLED;
}

static int compare_siblings(uint32_t a, uint32_t b, const struct report *report) {
  const struct profile *profile = report->profile;
  const struct profile_frame *first = &profile->frames[a], *second = &profile->frames[b];
  if (report->style->sort == FIGURE_LABEL)
    return strcmp(frame_name(profile, first), frame_name(profile, second));
  if (report->style->sort == FIGURE_SELF) return compare_u64(second->self_ns, first->self_ns);
  return compare_u64(second->total_ns, first->total_ns);
}

static void fill_frame(const struct report *report, const struct profile_frame *frame,
                       struct spelling *cells, struct grid_row *row) {
  const struct profile *profile = report->profile;
  row->label = frame_name(profile, frame);
  cells[SELF] = report_sampled(report, frame->self_ns);
  if (frame->function != PROFILE_NONE)
    functions_set_place(&profile->functions[frame->function], row);
  if (frame->range == PROFILE_NONE) return;
  const struct profile_range *range = &profile->ranges[frame->range];
  if (range->file)
    functions_set_place(&(struct profile_function){.file = range->file, .line = range->line}, row);
  cells[COUNT] = cells[TOTAL] = (struct spelling){"^"};
  if (frame->node == PROFILE_NONE) return;
  cells[COUNT] = spell_integer(profile->nodes[frame->node].count);
  cells[TOTAL] =
      report_estimate(report, profile->nodes[frame->node].total_ns, range->untimed_count);
  row->remark = overhead_remark(&report->node_accuracy[frame->node]);
}

static void fill_row(const void *source, size_t index, struct grid_row *row) {
  const struct outline *outline = source;
  const struct profile *profile = outline->report->profile;
  const struct outline_row *line = &outline->rows[index];
  if (line->launched) {
    outline_fill_launched_row(outline, line, COUNT, DEVICE, row);
    return;
  }
  struct spelling cells[COLUMN_COUNT] = {
      [SAMPLED] = report_sampled(outline->report, line->total_ns),
      [SELF] = spell_unknown(),
      [SHARE] = spell_as_estimate(spell_share(line->total_ns, profile->sampling.sampled_ns)),
      [SAMPLES] = spell_integer(line->count)};
  outline_begin_row(line, row);
  if (!line->folded_branches) fill_frame(outline->report, &profile->frames[line->node], cells, row);
  for (enum column column = first_column(profile); column < COLUMN_COUNT; column++)
    row->figures[column - first_column(profile)] = cells[column];
}

static void describe_branches(const struct profile *profile, struct branch *branches) {
  for (size_t i = 0; i < profile->frame_count; i++) {
    const struct profile_frame *frame = &profile->frames[i];
    branches[i] =
        (struct branch){.parent = frame->parent,
                        .view = frame->view,
                        .node = frame->node == PROFILE_NONE ? NULL : &profile->nodes[frame->node],
                        .sampled_self_ns = frame->self_ns,
                        .count = frame->total_samples,
                        .total_ns = frame->total_ns};
  }
}

bool sampled_tree_write(struct report *report) {
  const char *headings[] = {"Count", "Total",   "Sampled", "Self",
                            "Share", "Samples", "Device",  NULL};
  const struct profile *profile = report->profile;
  struct branch *branches =
      scratch_allocate(report->scratch, profile->frame_count, sizeof *branches);
  struct outline outline = {report, branches, (uint32_t)profile->frame_count,
                            .compare_siblings = compare_siblings};
  if (branches) describe_branches(profile, branches);
  if (!branches || !outline_make(&outline)) return false;
  for (size_t i = 0; i < outline.row_count; i++) {
    const struct profile_frame *frame = &profile->frames[outline.rows[i].node];
    report->has_shared_rows |= profile->node_count && !outline.rows[i].folded_branches &&
                               frame->range != PROFILE_NONE && frame->node == PROFILE_NONE;
  }
  if (!outline.has_launched_rows) headings[DEVICE] = NULL;
  report_heading(report, "Call tree");
  grid_write(report->out, &(struct grid){.headings = headings + first_column(profile),
                                         .last_label_heading =
                                             profile->node_count ? "Function or range" : "Function",
                                         .trailer_heading = "Location",
                                         .row_count = outline.row_count,
                                         .fill_row = fill_row,
                                         .source = &outline});
  return true;
}
