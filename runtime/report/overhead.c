/* How far the figures can be trusted: which are estimates, and how much of each is the cost of
 * profiling itself. */
#include <string.h>

#include "base/sort.h"
#include "profile/recursion.h"
#include "report/parts.h"
#include "report/spelling.h"

enum { PS_PER_NS = 1000, NOTABLE_PERCENT = 5, LEAST_NOTABLE_NS = 1000000, MOST_BLAMED = 8 };

static uint64_t cost_ns(const struct profile_range *range, uint64_t calls, uint64_t timed_ps,
                        uint64_t untimed_ps) {
  uint64_t all = max_u64(range->count, 1), untimed = min_u64(range->untimed_count, all);
  uint128 each_ps = ((uint128)(all - untimed) * timed_ps + (uint128)untimed * untimed_ps) / all;
  return (uint64_t)(each_ps * calls / PS_PER_NS);
}

static uint64_t whole_cost_ns(const struct profile *profile, const struct profile_range *range,
                              uint64_t calls) {
  return cost_ns(range, calls, profile->overhead.timed_ps, profile->overhead.untimed_ps);
}

/* A node's time holds part of its own calls' cost, and all that of the calls under it on its
 * own thread. */
bool overhead_assess(struct report *report) {
  const struct profile *profile = report->profile;
  report->node_accuracy = profile->view.node_accuracy;
  report->range_accuracy = profile->view.range_accuracy;
  if (report->range_accuracy) return true;
  struct accuracy *of_nodes =
      scratch_allocate(report->scratch, profile->node_count, sizeof *of_nodes);
  struct accuracy *of_ranges =
      scratch_allocate(report->scratch, profile->range_count, sizeof *of_ranges);
  const struct tree_call *calls = recursion_in_nodes(profile, report->scratch);
  if (!of_nodes || !of_ranges || !calls) return false;
  for (size_t i = profile->node_count; i-- > 0;) {
    const struct profile_node *node = &profile->nodes[i];
    const struct profile_range *range = &profile->ranges[node->range];
    if (node->parent != PROFILE_NO_PARENT) {
      uint64_t cost = of_nodes[i].overhead_ns + whole_cost_ns(profile, range, node->count);
      if (node->worker_ns) cost -= divide_rounding((uint128)cost * node->worker_ns, node->total_ns);
      of_nodes[node->parent].overhead_ns += cost;
      of_nodes[node->parent].is_self_estimated |= range->untimed_count > 0;
    }
    of_nodes[i].overhead_ns +=
        cost_ns(range, node->count, profile->overhead.inside_ps, profile->overhead.untimed_ps / 2);
    of_nodes[i].is_self_estimated |= range->untimed_count > 0;
    of_nodes[i].of_ns = node->total_ns;
    of_ranges[node->range].is_self_estimated |= of_nodes[i].is_self_estimated;
    if (calls[i].outer != PROFILE_NONE) continue;
    of_ranges[node->range].overhead_ns += of_nodes[i].overhead_ns;
    of_ranges[node->range].of_ns += node->total_ns;
  }
  /* With no tree to say what a range holds, any part of its Total may be an estimate. */
  for (size_t i = 0; !profile->node_count && i < profile->range_count; i++) {
    const struct profile_range *range = &profile->ranges[i];
    of_ranges[i].is_self_estimated =
        range->untimed_count || (profile->overhead.untimed_ps && range->self_ns != range->total_ns);
  }
  report->node_accuracy = of_nodes;
  report->range_accuracy = of_ranges;
  return true;
}

const char *overhead_remark(const struct accuracy *accuracy) {
  return accuracy->overhead_ns > accuracy->of_ns / 2 ? "(mostly overhead)" : NULL;
}

static uint64_t row_cost_ns(const struct report *report, uint32_t row) {
  return whole_cost_ns(report->profile, report_row(report, row), report_row(report, row)->count);
}

/* What a view hides was profiled too. */
static uint64_t cost_of_run_ns(const struct report *report) {
  const struct profile *profile = report->profile;
  uint64_t cost = 0;
  for (uint32_t row = 0; row < report->row_count; row++) cost += row_cost_ns(report, row);
  for (size_t i = 0; i < profile->range_count; i++)
    if (profile->ranges[i].is_hidden)
      cost += whole_cost_ns(profile, &profile->ranges[i], profile->ranges[i].count);
  return cost;
}

static bool is_notable(const struct report *report, uint64_t cost) {
  return report->profile->overhead.run_ns && cost >= LEAST_NOTABLE_NS &&
         (uint128)cost * 100 > (uint128)report->profile->overhead.run_ns * NOTABLE_PERCENT;
}

bool overhead_is_notable(const struct report *report) {
  return is_notable(report, cost_of_run_ns(report));
}

static int by_cost(uint32_t a, uint32_t b, const void *report) {
  return compare_u64(row_cost_ns(report, b), row_cost_ns(report, a));
}

static void deliver_in_quotes(void *out, const char *bytes, size_t size) {
  for (size_t i = 0; i < size; i++) {
    if (bytes[i] == '\'') text_string(out, "'\\'");
    if (strchr("*?[,", bytes[i])) text_string(out, "\\");
    text_bytes(out, bytes + i, 1);
  }
}

/* As a pattern, for a shell, and without its tag. */
static void write_exclusion(const struct report *report, const char *before, uint32_t row) {
  const char *label = report_row(report, row)->label;
  size_t size = strlen(label);
  const char *tag = size && label[size - 1] == ']' ? strstr(label, " [") : NULL;
  char *plain = tag ? scratch_allocate(report->scratch, size, 1) : NULL;
  if (plain) label = memcpy(plain, label, (size_t)(tag - label));
  struct text quoted = {.deliver = deliver_in_quotes, .destination = report->out};
  text_format(report->out, "%s'", before);
  text_escaped(&quoted, label);
  text_flush(&quoted);
  text_string(report->out, "'");
}

/* One program may hold objects from the plugin and from the launcher, so this serves both. */
static void write_advice(const struct report *report, uint64_t cost) {
  text_string(report->out, " To cut it here, ");
  if (!report->profile->overhead.untimed_ps)
    text_string(report->out, "set PROF_TIMING=adaptive, or ");
  text_string(report->out, "drop the costliest labels, with no rebuild:\n");
  uint32_t *rows = scratch_allocate(report->scratch, report->row_count, sizeof *rows);
  if (!rows) return;
  for (uint32_t row = 0; row < report->row_count; row++) rows[row] = row;
  sort_indices(rows, report->row_count, by_cost, report);
  size_t blamed = 0;
  for (; blamed < min_u64(MOST_BLAMED, report->row_count) && is_notable(report, cost); blamed++) {
    write_exclusion(report, blamed ? "," : "  PROF_EXCLUDE=", rows[blamed]);
    cost -= row_cost_ns(report, rows[blamed]);
  }
  text_string(report->out,
              "\n  or for good: unmark them or, if a pattern chose them, give Clang:\n");
  for (size_t i = 0; i < blamed; i++) {
    write_exclusion(report, "  -fplugin-arg-profrewrite-exclude=", rows[i]);
    text_format(report->out, "  # %s\n", spell_duration(row_cost_ns(report, rows[i])).text);
  }
  text_string(report->out, "  or, for gcc and nvcc, give profrewrite:");
  for (size_t i = 0; i < blamed; i++) write_exclusion(report, " --exclude=", rows[i]);
  text_string(report->out, "\n");
}

void overhead_write_note(const struct report *report) {
  uint64_t cost = cost_of_run_ns(report), run_ns = report->profile->overhead.run_ns;
  text_format(report->out,
              "profiling itself took about %s, %s of the run. For a whole program, prof run "
              "--sample costs almost nothing.",
              spell_duration(cost).text, spell_share(min_u64(cost, run_ns), run_ns).text);
  if (view_is_cut(&report->profile->view))
    text_string(report->out, " The uncut report names the costliest labels\n");
  else
    write_advice(report, cost);
}
