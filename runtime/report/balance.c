/* How evenly the threads of OpenMP regions shared each range. */
#include "base/sort.h"
#include "report/parts.h"
#include "report/spelling.h"

enum { USUAL_ROWS = 10 };

struct balance {
  const struct report *report;
  const uint32_t *nodes;
};

/* How much sooner the slowest thread would have finished with an even share. */
static uint64_t excess_ns(const struct across_threads *threads) {
  return max_u64(threads->max_ns, threads->mean_ns) - threads->mean_ns;
}

static int by_excess(uint32_t a, uint32_t b, const void *context) {
  const struct profile_node *nodes = context;
  return compare_u64(excess_ns(&nodes[b].across_threads), excess_ns(&nodes[a].across_threads));
}

static void fill_row(const void *source, size_t index, struct grid_row *row) {
  const struct balance *balance = source;
  const struct report *report = balance->report;
  const struct profile *profile = report->profile;
  const struct profile_node *node = &profile->nodes[balance->nodes[index]];
  const struct across_threads *threads = &node->across_threads;
  bool is_estimate = profile->ranges[node->range].untimed_count;
  struct spelling imbalance = spell_share(excess_ns(threads), threads->mean_ns);
  *row =
      (struct grid_row){.label = profile->ranges[node->range].label,
                        .figures = {spell_integer(threads->count),
                                    report_estimate(report, threads->min_ns, is_estimate),
                                    report_estimate(report, threads->mean_ns, is_estimate),
                                    report_estimate(report, threads->max_ns, is_estimate),
                                    is_estimate ? spell_as_estimate(imbalance) : imbalance},
                        .trailer = node->parent == PROFILE_NO_PARENT
                                       ? NO_RANGE_LABEL
                                       : profile->ranges[profile->nodes[node->parent].range].label};
}

bool balance_write(const struct report *report) {
  static const char *const headings[] = {"Threads", "Min", "Mean", "Max", "Imbalance", NULL};
  const struct profile *profile = report->profile;
  const char *only_label = report->style->only_label;
  uint32_t *nodes = NULL;
  size_t count = 0;
  for (uint32_t i = 0; i < profile->node_count; i++) {
    const struct profile_node *node = &profile->nodes[i];
    const struct profile_range *range = &profile->ranges[node->range];
    if (!node->across_threads.count || node->view.is_hidden ||
        (only_label && !label_is_of(range->label, only_label)))
      continue;
    if (!nodes && !(nodes = scratch_allocate(report->scratch, profile->node_count, sizeof *nodes)))
      return false;
    nodes[count++] = i;
  }
  if (!count) return true;
  sort_indices(nodes, count, by_excess, profile->nodes);
  uint64_t limit = report->style->limit;
  size_t shown = min_u64(count, limit == REPORT_NO_LIMIT_GIVEN ? USUAL_ROWS : limit);
  report_heading(report, "Total on each OpenMP thread");
  grid_write(report->out, &(struct grid){.headings = headings,
                                         .last_label_heading = "Label",
                                         .trailer_heading = "Under",
                                         .row_count = shown,
                                         .fill_row = fill_row,
                                         .source = &(struct balance){report, nodes}});
  if (shown < count)
    text_format(report->out, "and %lu more, where Max is nearer to Mean\n", count - shown);
  return true;
}
