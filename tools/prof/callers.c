#include "callers.h"

#include <fnmatch.h>
#include <string.h>

#include "base/sort.h"
#include "call_graph.h"
#include "cli.h"
#include "report/parts.h"

/* The ranges or the sampled functions of a profile, and what the notes must say of their tables. */
struct listing {
  struct report *report;
  bool is_sampled;
  const struct call_vertex *graph;
  size_t name_count;

  size_t shown_names, hidden_rows;
  bool has_recursion, has_shared_time, has_untimed_calls, has_workers;
};

struct table {
  struct listing *listing;
  uint32_t name;
  const struct call_edges *list;
  uint32_t *order;
  bool begins_with_self;
};

static const char *name_of(const struct listing *listing, uint32_t name) {
  const struct profile *profile = listing->report->profile;
  if (name == PROFILE_NONE) return listing->is_sampled ? "(no caller)" : NO_RANGE_LABEL;
  return listing->is_sampled ? profile->functions[name].name : profile->ranges[name].label;
}

static bool is_untimed(const struct listing *listing, uint32_t name) {
  return !listing->is_sampled && listing->report->profile->ranges[name].untimed_count;
}

static void fill_time(const struct table *table, uint64_t ns, bool is_estimate,
                      struct grid_row *row) {
  const struct listing *listing = table->listing;
  is_estimate |= listing->is_sampled || is_untimed(listing, table->name);
  row->figures[1] = listing->is_sampled ? report_sampled(listing->report, ns)
                                        : report_estimate(listing->report, ns, is_estimate);
  row->figures[2] = spell_share(ns, table->list->total_ns);
  if (is_estimate && table->list->total_ns) row->figures[2] = spell_as_estimate(row->figures[2]);
}

static void fill_self(const struct table *table, struct grid_row *row) {
  const struct listing *listing = table->listing;
  const struct call_vertex *vertex = &listing->graph[table->name];
  bool is_estimate = false;
  for (size_t i = 0; i < vertex->callees.count; i++)
    is_estimate |= is_untimed(listing, vertex->callees.edges[i].other);
  row->label = "(self)";
  if (listing->is_sampled) row->figures[0] = spell_integer(vertex->self_samples);
  fill_time(table, vertex->self_ns, is_estimate, row);
}

static void fill_edge(const struct table *table, const struct call_edge *edge,
                      struct grid_row *row) {
  const struct listing *listing = table->listing;
  const struct profile *profile = listing->report->profile;
  row->label = name_of(listing, edge->other);
  row->figures[0] =
      listing->is_sampled && !edge->has_time ? spell_unknown() : spell_integer(edge->count);
  row->figures[1] = row->figures[2] = spell_unknown();
  bool is_estimate = edge->is_estimate ||
                     (profile->is_tree_regrouped && edge->total_ns != table->list->total_ns) ||
                     (table->begins_with_self && is_untimed(listing, edge->other));
  if (edge->has_time) fill_time(table, edge->total_ns, is_estimate, row);
  if (edge->is_recursive) row->remark = "(recursive)";
  if (edge->other == PROFILE_NONE) return;
  if (listing->is_sampled) {
    functions_set_place(&profile->functions[edge->other], row);
  } else {
    row->trailer = profile->ranges[edge->other].file;
    row->line = profile->ranges[edge->other].line;
  }
}

static void fill_row(const void *source, size_t index, struct grid_row *row) {
  const struct table *table = source;
  if (table->begins_with_self && !index)
    fill_self(table, row);
  else
    fill_edge(table, &table->list->edges[table->order[index - table->begins_with_self]], row);
}

static int compare_edges(uint32_t a, uint32_t b, const void *context) {
  const struct table *table = context;
  const struct call_edge *first = &table->list->edges[a], *second = &table->list->edges[b];
  enum figure key = table->listing->report->style->sort;
  if (key == FIGURE_LABEL)
    return strcmp(name_of(table->listing, first->other), name_of(table->listing, second->other));
  int order = key == FIGURE_COUNT ? 0 : compare_u64(second->total_ns, first->total_ns);
  return order ? order : compare_u64(second->count, first->count);
}

static void write_table(struct listing *listing, uint32_t name, bool is_of_callees) {
  static const char *const titles[2][2] = {{"Callers of ", "Callees of "},
                                           {"Sampled callers of ", "Sampled callees of "}};
  const char *headings[] = {listing->is_sampled ? "Samples" : "Calls", "Time", "Share", NULL};
  const struct call_vertex *vertex = &listing->graph[name];
  const struct call_edges *list = is_of_callees ? &vertex->callees : &vertex->callers;
  struct table table = {listing, name, list, allocate(list->count, sizeof *table.order),
                        is_of_callees};
  for (uint32_t i = 0; i < list->count; i++) {
    const struct call_edge *edge = &list->edges[i];
    table.order[i] = i;
    listing->has_recursion |= edge->is_recursive;
    listing->has_shared_time |= edge->is_estimate;
    listing->has_untimed_calls |= is_untimed(listing, is_of_callees ? edge->other : name);
  }
  sort_indices(table.order, list->count, compare_edges, &table);
  size_t shown = min_u64(list->count, listing->report->style->limit);
  listing->hidden_rows += list->count - shown;
  report_named_heading(listing->report, titles[listing->is_sampled][is_of_callees],
                       name_of(listing, name));
  grid_write(listing->report->out,
             &(struct grid){.headings = headings,
                            .last_label_heading = is_of_callees ? "Callee" : "Caller",
                            .trailer_heading = "Location",
                            .row_count = shown + is_of_callees,
                            .fill_row = fill_row,
                            .source = &table});
}

static int by_total(uint32_t a, uint32_t b, const void *context) {
  const struct call_vertex *graph = context;
  return compare_u64(graph[b].callers.total_ns, graph[a].callers.total_ns);
}

static void write_matches(struct listing *listing, const char *wanted, bool is_pattern) {
  uint32_t *names = allocate(listing->name_count, sizeof *names);
  for (uint32_t name = 0; name < listing->name_count; name++)
    if (listing->graph[name].callers.count &&
        (is_pattern ? fnmatch(wanted, name_of(listing, name), 0) == 0
                    : label_is_of(name_of(listing, name), wanted)))
      names[listing->shown_names++] = name;
  sort_indices(names, listing->shown_names, by_total, listing->graph);
  for (const uint32_t *name = names; name < names + listing->shown_names; name++) {
    write_table(listing, *name, false);
    write_table(listing, *name, true);
    listing->has_workers |=
        listing->graph[*name].callees.total_ns > listing->graph[*name].callers.total_ns;
  }
}

/* Older releases folded every recursive call into the outermost one. That shows as fewer recursive
 * calls in the tree than in the table. */
static bool has_lost_callers(const struct listing *ranges) {
  const struct profile *profile = ranges->report->profile;
  for (size_t i = 0; i < profile->range_count; i++)
    if (profile->ranges[i].recursive_count > ranges->graph[i].recursive_count) return true;
  return false;
}

static void write_notes(const struct listing *ranges, const struct listing *functions) {
  struct report *report = ranges->report;
  if (ranges->hidden_rows || functions->hidden_rows)
    text_format(notes_begin(report), "the limit hides %lu rows\n",
                ranges->hidden_rows + functions->hidden_rows);
  if (ranges->has_recursion || functions->has_recursion)
    text_string(notes_begin(report), "under recursion, time goes to the caller of the outermost "
                                     "call, and to the callee of the innermost\n");
  if (ranges->has_shared_time)
    text_string(notes_begin(report), "~ marks an estimate: recursion is folded, so only the sum of "
                                     "the recursive callees' times is exact\n");
  if (ranges->has_workers)
    text_string(
        notes_begin(report),
        "callees' times are summed over OpenMP threads, and their shares are of that sum\n");
  if (ranges->has_untimed_calls)
    text_string(notes_begin(report),
                "~ marks an estimate from a sample of the calls; counts are exact\n");
  if (functions->shown_names)
    text_string(notes_begin(report), "~ marks an estimate from samples, in processor time. A call "
                                     "that no sample met is missing\n");
  if (!ranges->shown_names) return;
  tree_write_notes(report);
  if (has_lost_callers(ranges))
    text_string(
        notes_begin(report),
        "these lists may be incomplete: the profile lacks the callers of some recursive "
        "calls, as older releases saved it, and gives them to the outermost call's caller\n");
}

static _Noreturn void fail_to_match(const struct profile *profile, const char *name) {
  for (size_t i = 0; i < profile->range_count; i++)
    if (label_is_of(profile->ranges[i].label, name))
      fail("%s is not in the call tree, as no span is, so it has no callers", name);
  for (size_t i = 0; i < profile->function_count; i++)
    if (strcmp(profile->functions[i].name, name) == 0)
      fail("no sample met %s, so its callers are not known; mark it, or use prof run --sample",
           name);
  fail("no label or sampled function matches --callers %s; * stands for any text", name);
}

void callers_write(struct text *out, const struct profile *profile,
                   const struct report_style *style, const char *name) {
  struct report report = {.out = out, .profile = profile, .style = style, .scratch = &heap};
  struct listing ranges = {&report, false, call_graph_of_ranges(profile),
                           .name_count = profile->range_count};
  struct listing functions = {&report, true, call_graph_of_functions(profile),
                              .name_count = profile->function_count};
  for (int is_pattern = 0; !ranges.shown_names && !functions.shown_names; is_pattern++) {
    if (is_pattern > 1) fail_to_match(profile, name);
    write_matches(&ranges, name, is_pattern);
    write_matches(&functions, name, is_pattern);
  }
  write_notes(&ranges, &functions);
}
