#include "function_changes.h"

#include <math.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "cli.h"
#include "report/spelling.h"
#include "statistics.h"

enum { MOST_ROWS = 25 };

struct function_change {
  const char *name;
  struct moments self_ns[2];
  int128 calls[2];
  bool has_calls[2], is_tested;
  double p, time_change, call_change;
};

static int by_name(const void *a, const void *b) {
  return strcmp(((const struct function_change *)a)->name,
                ((const struct function_change *)b)->name);
}

static struct function_change *change_of(struct function_changes *changes, const char *name) {
  struct function_change **known =
      tfind(&(struct function_change){.name = name}, &changes->by_name, by_name);
  if (known) return *known;
  struct function_change *change = allocate(1, sizeof *change);
  change->name = copy_text(name);
  require_memory(tsearch(change, &changes->by_name, by_name));
  changes->changes = (struct function_change **)room_for_one_more((void *)changes->changes,
                                                                  changes->count, sizeof(void *));
  return changes->changes[changes->count++] = change;
}

void function_changes_add_run(struct function_changes *changes, int side,
                              const struct profile *run) {
  bool has_calls = false;
  for (const struct profile_function *function = run->functions;
       function < run->functions + run->function_count; function++) {
    if (!function->self_ns && !function->calls) continue;
    struct function_change *change = change_of(changes, function->name);
    if (run->sampling.rate) moments_add(&change->self_ns[side], (double)function->self_ns);
    change->calls[side] += function->calls;
    has_calls |= change->has_calls[side] |= function->has_calls;
  }
  changes->sampled_runs[side] += run->sampling.rate != 0;
  changes->counted_runs[side] += has_calls;
}

static int by_change(const void *first, const void *second) {
  const struct function_change *a = *(struct function_change *const *)first,
                               *b = *(struct function_change *const *)second;
  double order = fabs(b->time_change) - fabs(a->time_change);
  if (order == 0) order = fabs(b->call_change) - fabs(a->call_change);
  return order == 0 ? strcmp(a->name, b->name) : order < 0 ? -1 : 1;
}

/* A function that a sampled run lacks had no sample in it, which is a time of 0. */
void function_changes_judge(struct function_changes *changes, double alpha) {
  double *p_values = allocate(changes->count, sizeof *p_values);
  size_t tested = 0;
  for (size_t i = 0; i < changes->count; i++) {
    struct function_change *change = changes->changes[i];
    for (int side = 0; side < 2; side++) {
      while (change->self_ns[side].count < changes->sampled_runs[side])
        moments_add(&change->self_ns[side], 0);
      change->call_change += (side ? 1 : -1) * (double)change->calls[side] /
                             (double)max_u64(changes->counted_runs[side], 1);
    }
    change->time_change = change->self_ns[1].mean - change->self_ns[0].mean;
    change->is_tested =
        changes->sampled_runs[0] > 1 && changes->sampled_runs[1] > 1 && change->time_change != 0;
    if (change->is_tested)
      p_values[tested++] = change->p = welch_test(&change->self_ns[0], &change->self_ns[1]);
  }
  changes->threshold = holm_threshold(p_values, tested, alpha);
  if (changes->count) qsort((void *)changes->changes, changes->count, sizeof(void *), by_change);
}

static void fill_row(const void *source, size_t index, struct grid_row *row) {
  const struct function_changes *changes = source;
  const struct function_change *change = changes->changes[index];
  *row = (struct grid_row){.label = change->name, .figures[2] = spell_unknown()};
  for (int side = 0; side < 2; side++) {
    row->figures[side] =
        changes->sampled_runs[side]
            ? spell_as_estimate(spell_duration((uint64_t)change->self_ns[side].mean))
            : spell_unknown();
    row->figures[3 + side] = change->has_calls[side]
                                 ? spell_amount(change->calls[side] / changes->counted_runs[side])
                                 : spell_unknown();
  }
  if (change->self_ns[0].mean > 0 && changes->sampled_runs[1])
    snprintf(row->figures[2].text, sizeof row->figures[2].text, "~%+.0f%%",
             100 * change->time_change / change->self_ns[0].mean);
  if (change->is_tested && change->p <= changes->threshold)
    row->trailer = change->time_change < 0 ? "faster" : "slower";
}

struct grid function_changes_grid(const struct function_changes *changes) {
  static const char *const headings[] = {"Base", "New", "Change", "Base calls", "New calls", NULL};
  return (struct grid){.headings = headings,
                       .last_label_heading = "Function",
                       .trailer_heading = "Verdict",
                       .row_count = min_u64(changes->count, MOST_ROWS),
                       .fill_row = fill_row,
                       .source = changes};
}
