#include "merge_coverage.h"

#include <string.h>

#include "cli.h"
#include "profile/figures.h"

/* Returns false if the set had it already. */
static bool add_to_set(struct index_entry **set, const char *text, uint64_t number) {
  uint32_t *index = index_in(set, text, number);
  bool is_new = *index == PROFILE_NONE;
  *index = 0;
  return is_new;
}

static bool is_in_set(struct index_entry **set, const char *text) {
  return *index_in(set, text, 0) != PROFILE_NONE;
}

/* A process leaves several files if it has cycles, or calls exec. */
static void add_processes(struct coverage *coverage, const struct profile *part) {
  const struct profile_run *run = &part->run;
  coverage->missing_processes =
      min_u64(coverage->missing_processes + part->missing_processes, INT64_MAX);
  if (part->process_count || part->rank_count)
    coverage->process_count += max_u64(part->process_count, part->rank_count);
  else
    coverage->process_count +=
        !run->pid ||
        add_to_set(&coverage->processes, run->host ? run->host : "", run->rank << 32 ^ run->pid);
}

void coverage_add(struct coverage *coverage, const struct profile *part) {
  add_processes(coverage, part);
  for (size_t i = 0; i < part->range_count; i++)
    add_to_set(&coverage->labels, part->ranges[i].label, 0);
  bool has_calls = false;
  for (size_t i = 0; i < part->function_count; i++) {
    const struct profile_function *function = &part->functions[i];
    has_calls |= function->has_calls;
    /* Every program has a main, so that name does not show that two parts share code. */
    if (!function->has_calls && strcmp(function->name, "main") != 0)
      add_to_set(&coverage->uncounted_functions, function->name, 0);
  }

  /* A part with no ranges, such as the shell of a sampled script, leaves no gap in theirs. */
  struct profile_partial *lacked = &coverage->lacked;
  FOR_EACH_FIGURE (id)
    lacked->figures[id] |=
        part->partial.figures[id] || (part->range_count && !figure_is_measured(part, id));
  lacked->calls |= part->partial.calls || (part->range_count && !has_calls);
  lacked->samples |= part->partial.samples || (!profile_is_empty(part) && !part->sampling.rate);
}

void coverage_finish(struct coverage *coverage, struct profile *merged) {
  const struct profile_partial *lacked = &coverage->lacked;
  merged->missing_processes = coverage->missing_processes;
  merged->process_count = min_u64(coverage->process_count, INT64_MAX);
  FOR_EACH_FIGURE (id)
    merged->partial.figures[id] =
        lacked->figures[id] && figures[id].heading && figure_is_measured(merged, id);
  merged->partial.samples = lacked->samples && merged->sampling.rate;
  for (size_t i = 0; i < merged->function_count; i++) {
    const struct profile_function *function = &merged->functions[i];
    /* A marked function has the calls of its range, which every part has counted. */
    if (!function->has_calls || is_in_set(&coverage->labels, function->name)) continue;
    merged->partial.calls |=
        lacked->calls || is_in_set(&coverage->uncounted_functions, function->name);
  }
}
