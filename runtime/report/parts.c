#include "report/parts.h"

#include <string.h>

#include "base/sort.h"

int report_compare(const struct profile_range *a, const struct profile_range *b, enum figure key) {
  if (key == FIGURE_LABEL) return strcmp(a->label, b->label);
  return compare_u64(*figure_in(b, key), *figure_in(a, key));
}

void report_named_heading(const struct report *report, const char *title, const char *name) {
  text_string(report->out, report->style->has_colour ? "\n\033[1m" : "\n");
  text_format(report->out, "%s%s", title, name);
  const struct profile_run *run = &report->profile->run;
  if (run->has_peers) text_format(report->out, " (rank %lu)", run->rank);
  if (run->is_forked) text_format(report->out, " (pid %lu)", run->pid);
  if (report->style->group) text_format(report->out, " of %s", report->style->group);
  text_string(report->out, report->style->has_colour ? ":\033[0m\n" : ":\n");
}
