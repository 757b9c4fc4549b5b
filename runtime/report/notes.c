/* The notes under a report: what its figures alone would hide. */
#include "report/parts.h"
#include "report/ranks.h"
#include "report/spelling.h"

enum { MOST_RECURSIVE_NAMES = 8, MOST_UNFINISHED_NAMES = 64 };

typedef uint64_t (*call_counter)(const struct profile_range *range);
static uint64_t recursive_calls(const struct profile_range *range) {
  return range->recursive_count;
}
static uint64_t abandoned_calls(const struct profile_range *range) {
  return range->abandoned_count;
}
static uint64_t open_calls(const struct profile_range *range) { return range->open_count; }

static uint64_t untimed_calls(const struct profile_range *range) { return range->untimed_count; }

struct text *notes_begin(struct report *report) {
  text_string(report->out, report->has_notes ? "Note: " : "\nNote: ");
  report->has_notes = true;
  return report->out;
}

static size_t count_labels(const struct report *report, call_counter calls) {
  size_t labels = 0;
  for (size_t row = 0; row < report->row_count; row++) labels += calls(report_row(report, row)) > 0;
  return labels;
}

static void end_with_labels(const struct report *report, call_counter calls, size_t most) {
  size_t named = 0;
  for (size_t row = 0; row < report->row_count && named < most; row++) {
    const struct profile_range *range = report_row(report, row);
    if (!calls(range)) continue;
    text_format(report->out, "%s %s", named++ ? "," : ":", range->label);
    if (calls(range) > 1) text_format(report->out, " (%lu calls)", calls(range));
  }
  size_t unnamed = count_labels(report, calls) - named;
  if (unnamed) text_format(report->out, ", and %lu more", unnamed);
  text_string(report->out, "\n");
}

static void note_open_ranges(struct report *report) {
  const struct profile *profile = report->profile;
  if (profile->moment == PROFILE_AT_SIGNAL)
    text_format(notes_begin(report), "the program was ended by %s\n", profile->signal_name);
  if (!count_labels(report, open_calls)) return;
  text_string(notes_begin(report),
              profile->interval.is_set
                  ? "still open at the end of the interval, and timed until then"
              : profile->moment == PROFILE_WHILE_RUNNING || profile->moment == PROFILE_AT_CYCLE_END
                  ? "still open, and timed until now"
                  : "still open when the program ended, and timed until then");
  end_with_labels(report, open_calls, MOST_UNFINISHED_NAMES);
}

static void note_waits(struct report *report) {
  const struct profile_waits *waits = &report->profile->waits;
  if (waits->count)
    text_format(notes_begin(report), "%lu begins and ends waited for the device, for %s in all\n",
                waits->count, spell_duration(waits->total_ns).text);
  if (waits->skipped_in_capture)
    text_format(notes_begin(report), "%lu begins and ends did not wait, during a graph capture\n",
                waits->skipped_in_capture);
  if (waits->skipped_in_host_function)
    text_format(notes_begin(report), "%lu begins and ends did not wait, in a host function\n",
                waits->skipped_in_host_function);
  if (waits->skipped_for_framework)
    text_format(
        notes_begin(report),
        "%lu begins and ends did not wait, since PyTorch might have been capturing a graph, "
        "so times may leave out device work; PROF_GPU=1 sees every capture\n",
        waits->skipped_for_framework);
}

static void note_gaps_in_gpu_figures(struct report *report) {
  const struct profile_gpu *gpu = &report->profile->gpu;
  if (gpu->lost_records)
    text_format(notes_begin(report), "%lu GPU records were lost; + marks a lower bound\n",
                gpu->lost_records);
  if (gpu->unfinished_records)
    text_format(notes_begin(report), "%lu kernels and copies had no time; + marks a lower bound\n",
                gpu->unfinished_records);
  if (gpu->is_interrupted)
    text_string(notes_begin(report), "CUPTI stopped early, so CUDA calls may be missing\n");
  if (gpu->may_lag)
    text_string(notes_begin(report), "the latest GPU work may be missing; + marks a lower bound\n");
  if (gpu_has_gaps(gpu) && figure_is_measured(report->profile, FIGURE_IDLE))
    text_string(notes_begin(report), "Idle is an estimate, since some GPU work is missing\n");
  if (gpu->late_ns)
    text_format(notes_begin(report), "Idle may be too long by %s, as GPU records came late\n",
                spell_duration(gpu->late_ns).text);
  if (gpu->late_spans)
    text_format(notes_begin(report),
                "%lu GPU records came too late for DeviceSpan; + marks a lower bound\n",
                gpu->late_spans);
  if (gpu->is_stopped_by_fork)
    text_string(notes_begin(report),
                "PROF_GPU=1 does not reach a forked child, unless it is the first to use CUDA\n");
}

static void note_heap(struct report *report) {
  const struct profile *profile = report->profile;
  if (!profile->measures[FIGURE_HOST_ALLOCATIONS]) return;
  uint64_t count = profile->work[WORK_HOST_ALLOCATIONS], bytes = profile->work[WORK_HOST_ALLOCATED];
  text_format(notes_begin(report), "the heap gave out %lu block%s, of %s in all", count,
              count == 1 ? "" : "s", spell_bytes(bytes).text);
  for (size_t i = 0; i < profile->node_count; i++) {
    count -= min_u64(count, profile->nodes[i].work[WORK_HOST_ALLOCATIONS]);
    bytes -= min_u64(bytes, profile->nodes[i].work[WORK_HOST_ALLOCATED]);
  }
  if (!profile->range_count)
    text_string(report->out, "; to see where, give the program ranges, as with functions='*'");
  else if (count && profile->node_count)
    text_format(report->out, "; %lu of them, of %s, were in no range", count,
                spell_bytes(bytes).text);
  text_string(report->out, "\n");
}

static uint64_t earlier_calls(const struct profile_range *range) {
  return range->begun_before_count;
}

static void note_interval(struct report *report) {
  const struct profile *profile = report->profile;
  const struct profile_interval *interval = &profile->interval;
  if (!interval->is_set) return;
  if (profile->process_count)
    text_string(notes_begin(report), "this is a sum of intervals");
  else
    text_format(notes_begin(report), "this is an interval of %s",
                spell_duration(profile->duration_ns).text);
  text_format(report->out, ", from %s to %s into the run; - marks what cannot be known for it\n",
              spell_duration(interval->from_ns).text, spell_duration(interval->to_ns).text);
  if (profile->gpu.may_lag)
    text_string(notes_begin(report),
                "GPU work is reported late, so some may be from before the interval\n");
  if (!count_labels(report, earlier_calls)) return;
  text_string(notes_begin(report), "begun before the interval, and timed from its start");
  end_with_labels(report, earlier_calls, MOST_UNFINISHED_NAMES);
}

static void note_merge(struct report *report) {
  const struct profile *profile = report->profile;
  if (profile->process_count > 1)
    text_format(notes_begin(report), "this is the sum of %lu processes\n", profile->process_count);
  if (profile->missing_processes)
    text_format(notes_begin(report), MISSING_PROCESSES_MESSAGE "\n", profile->missing_processes);
  const char *names[PARTIAL_NAME_COUNT];
  size_t count = partial_names(&profile->partial, names);
  if (!count) return;
  text_string(notes_begin(report), "not every merged profile recorded");
  for (size_t i = 0; i < count; i++) text_format(report->out, "%s %s", i ? "," : "", names[i]);
  text_string(report->out, "; + marks a lower bound\n");
}

static void note_coverage(struct report *report) {
  const struct profile *profile = report->profile;
  const struct profile_steps *steps = &profile->steps;
  if (steps->is_scheduled && steps->count > 1)
    text_format(notes_begin(report), "the schedule kept %lu steps, from step %lu\n", steps->count,
                steps->first);
  else if (steps->is_scheduled)
    text_format(notes_begin(report), "the schedule kept %sstep %lu\n",
                steps->count ? "" : "part of ", steps->first);
  const struct profile_run *run = &profile->run;
  if (run->has_rank && !run->rank && !run->has_peers && run->world_size != 1)
    text_string(notes_begin(report), "rank 0 alone recorded; PROF_RANKS=all records every rank\n");
  if (ranks_missing(profile)) ranks_write_missing(notes_begin(report), profile);
}

void tree_write_notes(struct report *report) {
  if (report->profile->is_tree_regrouped)
    text_string(
        notes_begin(report),
        "recursion made too many paths, so some with the same labels in another order were "
        "joined. Each label's time and calls are exact, but its time by caller is an estimate\n");
}

void notes_describe_view(struct text *out, const struct profile_view *view) {
  text_string(out, "the profile is cut to ");
  if (view->filter) text_format(out, "what matches %s", view->filter);
  if (view->filter && view->depth) text_string(out, ", within ");
  if (view->depth)
    text_format(out, "%lu level%s of the tree", view->depth, view->depth == 1 ? "" : "s");
}

static void note_view(struct report *report) {
  if (!view_is_cut(&report->profile->view)) return;
  notes_describe_view(notes_begin(report), &report->profile->view);
  text_string(report->out, "; the figures that it shows are those of the whole run\n");
}

void notes_write(struct report *report) {
  note_view(report);
  size_t hidden_rows = report->row_count - report->shown_count;
  if (hidden_rows && report->style->parts & ~(1u << REPORT_TREE))
    text_format(notes_begin(report), "the limit hides %lu of %lu rows\n", hidden_rows,
                report->row_count);
  if (report->row_count > 1 && !figure_is_measured(report->profile, report->style->sort))
    text_format(notes_begin(report), "the rows are not sorted by %s, which was not measured\n",
                figure_names[report->style->sort]);
  if (report->has_folded_rows)
    text_string(notes_begin(report),
                "small branches are folded; PROF_FOLD=0 or --no-fold shows them\n");
  if (count_labels(report, recursive_calls)) {
    text_string(notes_begin(report), "under recursion only the outermost call adds to Total");
    end_with_labels(report, recursive_calls, MOST_RECURSIVE_NAMES);
  }
  if (report->style->parts & 1u << REPORT_TREE) tree_write_notes(report);
  if (count_labels(report, abandoned_calls)) {
    text_string(notes_begin(report), "left without an end, and timed until they were left");
    end_with_labels(report, abandoned_calls, MOST_UNFINISHED_NAMES);
  }
  note_interval(report);
  note_open_ranges(report);
  note_waits(report);
  note_gaps_in_gpu_figures(report);
  note_heap(report);
  note_merge(report);
  note_coverage(report);
  sampling_write_notes(report);
  if (count_labels(report, untimed_calls))
    text_string(notes_begin(report),
                "~ marks an estimate from a sample of the calls; counts are exact\n");
  if (overhead_is_notable(report)) {
    notes_begin(report);
    overhead_write_note(report);
  }
}
