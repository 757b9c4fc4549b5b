/* One item of each list to a line, so that the file suits grep and diff. */
#include "base/unicode.h"
#include "profile/figures.h"
#include "report/files.h"
#include "report/spelling.h"

const char *const memory_names[] = {[MEMORY_DEVICE] = "device", [MEMORY_HOST] = "host"};
const char *const moment_names[] = {[PROFILE_WHILE_RUNNING] = "running",
                                    [PROFILE_AT_EXIT] = "exit",
                                    [PROFILE_AT_SIGNAL] = "signal",
                                    [PROFILE_AT_CYCLE_END] = "cycle"};

void json_write_string(struct text *out, const char *string) {
  if (!string) {
    text_string(out, "null");
    return;
  }
  text_string(out, "\"");
  for (size_t size; *string; string += size ? size : 1) {
    uint32_t code_point;
    size = utf8_decode(string, &code_point);
    if (!size || code_point < ' ') {
      text_string(out, size ? "\\u00" : "\\\\x");
      text_string(out, spell_hex_byte((unsigned char)*string).text);
    } else {
      if (*string == '"' || *string == '\\') text_string(out, "\\");
      text_bytes(out, string, size);
    }
  }
  text_string(out, "\"");
}

static void write_text(struct text *out, const char *key, const char *string) {
  text_format(out, ", \"%s\": ", key);
  json_write_string(out, string);
}

static void write_number(struct text *out, const char *key, uint64_t number) {
  text_format(out, ", \"%s\": %lu", key, number);
}

static void write_flag(struct text *out, const char *key, bool flag) {
  text_format(out, ", \"%s\": %s", key, flag ? "true" : "false");
}

static void write_if_known(struct text *out, const char *key, const char *unit, uint64_t number,
                           bool is_known) {
  text_format(out, ", \"%s%s\": %s", key, unit, is_known ? spell_integer(number).text : "null");
}

static void begin_item(struct text *out, size_t index) {
  text_string(out, index ? ",\n  {" : "\n  {");
}

static void write_distribution(struct text *out, const struct distribution *values,
                               const char *unit) {
  FOR_EACH_FIGURE (id)
    if (figures[id].kind == KIND_STATISTIC)
      write_if_known(out, figures[id].key, unit, *statistic_in(values, id),
                     statistic_is_known(values, id));
  write_number(out, "first_at_ns", values->first_at_ns);
  write_number(out, "last_at_ns", values->last_at_ns);
  text_string(out, ", \"histogram\": [");
  for (size_t i = 0; i < values->point_count; i++)
    text_format(out, "%s[%lu,%lu]", i ? "," : "", values->points[i].value, values->points[i].count);
  text_string(out, "]");
}

static void write_work(struct text *out, const struct profile *profile, const uint64_t *amounts) {
  text_string(out, amounts ? ", \"work\": {" : ", \"work\": null");
  if (!amounts) return;
  size_t written = 0;
  FOR_EACH_FIGURE (id)
    if (figures[id].kind == KIND_WORK && figure_is_measured(profile, id))
      text_format(out, "%s\"%s\": %lu", written++ ? ", " : "", figures[id].key,
                  amounts[figures[id].index]);
  text_string(out, "}");
}

/* Some readers refuse an integer of more than 64 bits, and all take a real number. */
static void write_amount(struct text *out, size_t index, const char *name, int128 amount) {
  if (index) text_string(out, ", ");
  json_write_string(out, name);
  text_format(out, ": %s%s", spell_amount(amount).text, amount == (int64_t)amount ? "" : ".0");
}

static void write_amounts(struct text *out, const struct profile *profile, const char *key,
                          const struct amount_list *counted) {
  text_format(out, ", \"%s\": {", key);
  size_t written = 0;
  FOR_EACH_AMOUNT (each, counted)
    if (each->value)
      write_amount(out, written++, profile->counter_names[each->counter], each->value);
  text_string(out, "}");
}

/* The run's own list has those that are 0 too, and so gives the order of all the counters. */
static void write_run_amounts(struct text *out, const struct profile *profile) {
  text_string(out, ", \"counters\": {");
  for (size_t i = 0; i < profile->counter_count; i++)
    write_amount(out, i, profile->counter_names[i], amount_in(profile->counted, i));
  text_string(out, "}");
}

static void write_rank_rows(struct text *out, const struct profile *profile,
                            const struct profile_range *range) {
  const struct across_ranks *ranks = &range->across_ranks;
  text_string(out, ", \"by_rank\": [");
  for (size_t i = 0; i < ranks->count; i++) {
    text_format(out, "%s\n    {\"rank\": %lu", i ? "," : "", ranks->rows[i].rank);
    FOR_EACH_FIGURE (id)
      if (figure_is_in_rank_row(id) && figure_is_measured(profile, id))
        write_if_known(out, figure_names[id], "", ranks->rows[i].figures[id],
                       id == FIGURE_MEDIAN ? ranks->rows[i].figures[id] != 0
                                           : !figure_is_lost(range, id));
    text_string(out, "}");
  }
  text_string(out, "]");
}

static void write_across_ranks(struct text *out, const struct profile *profile,
                               const struct profile_range *range) {
  const struct across_ranks *ranks = &range->across_ranks;
  text_format(out, ", \"across_ranks\": {\"count\": %lu", ranks->count);
  write_number(out, "min_ns", profile_rank_min_ns(profile, range));
  write_number(out, "mean_ns", profile_rank_mean_ns(profile, range));
  write_number(out, "max_ns", ranks->max_ns);
  write_number(out, "slowest_rank", ranks->slowest_rank);
  text_string(out, "}");
  if (ranks->rows) write_rank_rows(out, profile, range);
}

static void write_open_calls(struct text *out, const struct open_call *first) {
  for (const struct open_call *call = first; call; call = call->next)
    text_format(out, "%s%lu%s", call == first ? ", \"open_ns\": [" : "", call->ns,
                call->next ? "," : "]");
}

static void write_range(struct text *out, const struct profile *profile,
                        const struct profile_range *range) {
  text_string(out, "\"label\": ");
  json_write_string(out, range->label);
  write_text(out, "file", range->file);
  write_number(out, "line", range->line);
  FOR_EACH_FIGURE (id)
    if (figures[id].kind == KIND_SUM && figure_is_measured(profile, id))
      write_if_known(out, figures[id].key, "", *figure_in(range, id),
                     (range->time.count || !(figures[id].flags & NEEDS_DURATIONS)) &&
                         (range->is_in_tree || (~figures[id].flags & (IS_OPTIONAL | NEEDS_TREE))));
  write_number(out, "timed_count", range->time.count);
  write_distribution(out, &range->time, "_ns");
  write_open_calls(out, range->open_calls);
  write_amounts(out, profile, "counters", range->counted);
  if (range->counted || range->counted_self)
    write_amounts(out, profile, "self_counters", range->counted_self);
  write_work(out, profile, range->is_in_tree ? range->work : NULL);
  if (range->across_ranks.count) write_across_ranks(out, profile, range);
  for (int kind = 0; kind < MEMORY_KIND_COUNT; kind++) {
    if (!range->peak[kind].count) continue;
    text_format(out, ", \"%s_peak\": {\"count\": %lu", memory_names[kind], range->peak[kind].count);
    write_distribution(out, &range->peak[kind], "_bytes");
    text_string(out, "}");
  }
  text_string(out, "}");
}

static bool measures_work(const struct profile *profile) {
  FOR_EACH_FIGURE (id)
    if (figures[id].kind == KIND_WORK && figure_is_measured(profile, id)) return true;
  return false;
}

static void write_across_threads(struct text *out, const struct across_threads *threads) {
  text_format(out, ", \"across_threads\": {\"count\": %lu", threads->count);
  write_number(out, "min_ns", threads->min_ns);
  write_number(out, "mean_ns", threads->mean_ns);
  write_number(out, "max_ns", threads->max_ns);
  text_string(out, "}");
}

static void write_device_work(struct text *out, const char *key, const struct device_work *first) {
  if (first) text_format(out, ", \"%s\": [", key);
  for (const struct device_work *work = first; work; work = work->next) {
    text_format(out, "\n    {\"count\": %lu", work->count);
    write_text(out, "name", work->name);
    write_number(out, "total_ns", work->total_ns);
    if (work->bytes) write_number(out, "bytes", work->bytes);
    text_string(out, work->next ? "}," : "}]");
  }
}

static void write_node(struct text *out, const struct profile *profile,
                       const struct profile_node *node) {
  text_format(out, "\"range\": %lu", (unsigned long)node->range);
  write_if_known(out, "parent", "", node->parent, node->parent != PROFILE_NO_PARENT);
  write_number(out, "count", node->count - node->self_calls);
  if (node->open_count) write_number(out, "open_count", node->open_count);
  write_number(out, "self_ns", node->self_ns);
  write_number(out, "total_ns", node->total_ns);
  if (node->worker_ns) write_number(out, "worker_ns", node->worker_ns);
  if (node->across_threads.count) write_across_threads(out, &node->across_threads);
  if (measures_work(profile)) write_work(out, profile, node->work);
  if (node->counted) write_amounts(out, profile, "counters", node->counted);
  write_device_work(out, "launched", node->launched);
  text_string(out, "}");
}

/* So that each call is under its caller, a label's calls of itself are saved as a child with no
 * time. These come last, which leaves the indices of the others as they are. */
static void write_self_calls(struct text *out, const struct profile *profile) {
  for (uint32_t i = 0; i < profile->node_count; i++) {
    const struct profile_node *node = &profile->nodes[i];
    if (!node->self_calls) continue;
    begin_item(out, profile->node_count);
    write_node(
        out, profile,
        &(struct profile_node){.range = node->range, .parent = i, .count = node->self_calls});
  }
}

static void write_thread(struct text *out, const struct profile_thread *thread) {
  text_format(out, "\"id\": %lu", thread->id);
  write_text(out, "name", thread->name);
  write_number(out, "earlier_threads", thread->earlier_threads);
  text_string(out, ", \"ranges\": [");
  for (size_t i = 0; i < thread->row_count; i++) {
    const struct profile_thread_row *row = &thread->rows[i];
    text_format(out, "%s\n    {\"range\": %lu", i ? "," : "", (unsigned long)row->range);
    write_number(out, "count", row->count);
    write_if_known(out, "total", "_ns", row->total_ns, row->is_timed);
    write_if_known(out, "mean", "_ns", row->mean_ns, row->is_timed);
    write_if_known(out, "min", "_ns", row->min_ns, row->is_timed);
    write_if_known(out, "max", "_ns", row->max_ns, row->is_timed);
    text_string(out, "}");
  }
  text_string(out, "]}");
}

static void write_extent(struct text *out, const char *key, const uint32_t sizes[3]) {
  text_format(out, ", \"%s\": [%lu, %lu, %lu]", key, (uint64_t)sizes[0], (uint64_t)sizes[1],
              (uint64_t)sizes[2]);
}

void json_write_shape(struct text *out, const struct launch_shape *shape) {
  write_extent(out, "grid", shape->grid);
  write_extent(out, "block", shape->block);
  write_number(out, "registers", shape->registers);
  write_number(out, "shared_bytes", shape->shared_bytes);
}

static void write_gpu(struct text *out, const struct profile_gpu *gpu) {
  text_format(out, ",\n \"gpu\": {\"traced\": %s", gpu->is_traced ? "true" : "false");
  write_flag(out, "stopped_by_fork", gpu->is_stopped_by_fork);
  if (gpu->is_interrupted) write_flag(out, "interrupted", true);
  write_flag(out, "may_lag", gpu->may_lag);
  write_number(out, "lost_records", gpu->lost_records);
  write_number(out, "unfinished_records", gpu->unfinished_records);
  if (gpu->late_ns) write_number(out, "late_ns", gpu->late_ns);
  if (gpu->late_spans) write_number(out, "late_spans", gpu->late_spans);
  write_device_work(out, "copies", gpu->copies);
  text_string(out, ", \"kernels\": [");
  for (size_t i = 0; i < gpu->kernel_count; i++) {
    const struct profile_kernel *kernel = &gpu->kernels[i];
    begin_item(out, i);
    text_format(out, "\"count\": %lu", kernel->count);
    write_text(out, "name", kernel->name);
    write_number(out, "timed_count", kernel->timed_count);
    write_if_known(out, "total", "_ns", kernel->total_ns, kernel->timed_count);
    write_if_known(out, "min", "_ns", kernel->min_ns,
                   kernel->timed_count && !kernel->lacks_extremes);
    write_if_known(out, "max", "_ns", kernel->max_ns,
                   kernel->timed_count && !kernel->lacks_extremes);
    if (kernel->short_name) write_text(out, "short_name", kernel->short_name);
    if (kernel->shape.grid[0]) json_write_shape(out, &kernel->shape);
    if (kernel->has_other_shapes) write_flag(out, "other_shapes", true);
    text_string(out, "}");
  }
  text_string(out, "]}");
}

static void write_index(struct text *out, const char *key, uint32_t index) {
  write_if_known(out, key, "", index, index != PROFILE_NONE);
}

static void write_function(struct text *out, const struct profile_function *function,
                           bool is_sampled) {
  text_string(out, "\"name\": ");
  json_write_string(out, function->name);
  write_if_known(out, "self", "_ns", function->self_ns, is_sampled);
  write_if_known(out, "total", "_ns", function->total_ns, is_sampled);
  write_if_known(out, "calls", "", function->calls, function->has_calls);
  write_if_known(out, "samples", "", function->samples, is_sampled);
  write_if_known(out, "total_samples", "", function->total_samples, is_sampled);
  write_text(out, "file", function->file);
  write_number(out, "line", function->line);
  write_text(out, "library", function->library);
  write_text(out, "named_from", naming_names[function->naming]);
  text_string(out, "}");
}

static void write_samples(struct text *out, const struct profile *profile) {
  const struct profile_sampling *sampling = &profile->sampling;
  text_format(out, ",\n \"sampling\": {\"rate\": %lu", sampling->rate);
  write_number(out, "samples", sampling->samples);
  write_number(out, "sampled_ns", sampling->sampled_ns);
  write_number(out, "cpu_ns", sampling->cpu_ns);
  write_number(out, "wall_ns", sampling->wall_ns);
  write_number(out, "process_ns", sampling->process_ns);
  text_string(out, "},\n \"frames\": [");
  for (size_t i = 0; i < profile->frame_count; i++) {
    const struct profile_frame *frame = &profile->frames[i];
    begin_item(out, i);
    text_format(out, "\"samples\": %lu", frame->samples);
    write_number(out, "self_ns", frame->self_ns);
    write_index(out, "parent", frame->parent);
    write_index(out, "function", frame->function);
    if (frame->range != PROFILE_NONE) write_index(out, "range", frame->range);
    if (frame->node != PROFILE_NONE) write_index(out, "node", frame->node);
    text_string(out, "}");
  }
  text_string(out, "],\n \"lines\": [");
  for (size_t i = 0; i < profile->line_count; i++) {
    const struct profile_line *line = &profile->lines[i];
    begin_item(out, i);
    text_format(out, "\"samples\": %lu", line->samples);
    write_number(out, "self_ns", line->self_ns);
    write_index(out, "function", line->function);
    write_text(out, "file", line->file);
    write_number(out, "line", line->line);
    text_string(out, "}");
  }
  text_string(out, "]");
}

static void write_functions(struct text *out, const struct profile *profile) {
  text_string(out, ",\n \"functions\": [");
  for (size_t i = 0; i < profile->function_count; i++) {
    begin_item(out, i);
    write_function(out, &profile->functions[i], profile->sampling.rate);
  }
  text_string(out, "]");
  if (profile->sampling.rate) write_samples(out, profile);
}

static void write_partial(struct text *out, const struct profile_partial *partial) {
  const char *names[PARTIAL_NAME_COUNT];
  size_t count = partial_names(partial, names);
  for (size_t i = 0; i < count; i++) {
    text_string(out, i ? ", " : ", \"partial\": [");
    json_write_string(out, names[i]);
  }
  if (count) text_string(out, "]");
}

static void write_coverage(struct text *out, const struct profile *profile) {
  if (profile->interval.is_set)
    text_format(out, ",\n \"interval\": {\"from_ns\": %lu, \"to_ns\": %lu}",
                profile->interval.from_ns, profile->interval.to_ns);
  if (profile->process_count) write_number(out, "processes", profile->process_count);
  if (profile->missing_processes)
    write_number(out, "missing_processes", profile->missing_processes);
  write_partial(out, &profile->partial);
  if (profile->steps.is_scheduled)
    text_format(out, ",\n \"steps\": {\"first\": %lu, \"count\": %lu}", profile->steps.first,
                profile->steps.count);
  if (!profile->rank_count) return;
  text_string(out, ",\n \"ranks\": [");
  for (size_t i = 0; i < profile->rank_count; i++)
    text_format(out, "%s%lu", i ? ", " : "", profile->ranks[i]);
  if (profile->rank_run_ns) text_string(out, "],\n \"rank_run_ns\": [");
  for (size_t i = 0; profile->rank_run_ns && i < profile->rank_count; i++)
    text_format(out, "%s%lu", i ? ", " : "", profile->rank_run_ns[i]);
  text_string(out, "]");
}

static void write_run(struct text *out, const struct profile *profile) {
  const struct profile_run *run = &profile->run;
  write_text(out, "command", run->command);
  write_text(out, "host", run->host);
  write_number(out, "pid", run->pid);
  write_if_known(out, "rank", "", run->rank, run->has_rank);
  write_if_known(out, "world_size", "", run->world_size, run->world_size);
  write_flag(out, "peers", run->has_peers);
  write_number(out, "start_time", run->start_time);
  if (run->id) text_format(out, ", \"run_id\": %lu, \"resets\": %lu", run->id, run->resets);
  write_number(out, "duration_ns", profile->duration_ns);
  if (profile->has_times_blocked) write_number(out, "times_blocked", profile->times_blocked);
  if (profile->stalled_ns) write_number(out, "stalled_ns", profile->stalled_ns);
  write_text(out, "moment", moment_names[profile->moment]);
  write_text(out, "signal", profile->signal_name);
  write_flag(out, "forked", run->is_forked);
  if (run->is_before_exec) write_flag(out, "before_exec", true);
  if (profile->is_tree_regrouped) write_flag(out, "tree_regrouped", true);
  if (profile->view.filter) write_text(out, "filter", profile->view.filter);
  write_work(out, profile, profile->work);
  if (profile->counted) write_run_amounts(out, profile);
  text_string(out, ", \"memory\": [");
  for (int kind = 0, written = 0; kind < MEMORY_KIND_COUNT; kind++)
    if (profile->tracks_memory[kind])
      text_format(out, "%s\"%s\"", written++ ? ", " : "", memory_names[kind]);
  text_format(out, "],\n \"waits\": {\"count\": %lu", profile->waits.count);
  write_number(out, "total_ns", profile->waits.total_ns);
  write_number(out, "skipped_in_capture", profile->waits.skipped_in_capture);
  write_number(out, "skipped_in_host_function", profile->waits.skipped_in_host_function);
  if (profile->waits.skipped_for_framework)
    write_number(out, "skipped_for_framework", profile->waits.skipped_for_framework);
  text_format(out, "},\n \"overhead\": {\"timed_ps\": %lu", profile->overhead.timed_ps);
  write_number(out, "inside_ps", profile->overhead.inside_ps);
  write_number(out, "untimed_ps", profile->overhead.untimed_ps);
  write_number(out, "run_ns", profile->overhead.run_ns);
  text_string(out, "}");
}

void json_write(struct text *out, const struct profile *profile) {
  text_format(out, "{\"format\": \"prof\", \"version\": %d", PROFILE_FORMAT_VERSION);
  write_run(out, profile);
  write_coverage(out, profile);
  write_gpu(out, &profile->gpu);
  write_functions(out, profile);
  text_string(out, ",\n \"ranges\": [");
  for (size_t i = 0; i < profile->range_count; i++) {
    begin_item(out, i);
    write_range(out, profile, &profile->ranges[i]);
  }
  text_string(out, "],\n \"tree\": [");
  for (size_t i = 0; i < profile->node_count; i++) {
    begin_item(out, i);
    write_node(out, profile, &profile->nodes[i]);
  }
  write_self_calls(out, profile);
  text_string(out, "],\n \"threads\": [");
  for (size_t i = 0; i < profile->thread_count; i++) {
    begin_item(out, i);
    write_thread(out, &profile->threads[i]);
  }
  text_string(out, "]}\n");
  text_flush(out);
}
