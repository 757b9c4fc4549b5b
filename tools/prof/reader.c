/* The format is in docs/profiles.md. Keys that this release does not know are passed over. */
#include "reader.h"

#include <errno.h>
#include <string.h>

#include "cli.h"
#include "counter_reader.h"
#include "function_reader.h"
#include "gpu_reader.h"
#include "profile/distribution.h"
#include "profile/figures.h"
#include "rank_reader.h"
#include "report/files.h"

enum { LARGEST_MIB = 1024 };

struct source {
  FILE *file;
  size_t size; /* read so far */
  int error;
  bool is_utf16, has_text, has_nul;
};

static size_t read_bytes(void *buffer, size_t room, void *context) {
  static const char utf8_mark[] = "\xef\xbb\xbf";
  struct source *source = context;
  char *bytes = buffer;
  size_t size = fread(bytes, 1, room, source->file), mark_size = strlen(utf8_mark);
  if (ferror(source->file)) source->error = errno;
  if (!source->size && size >= mark_size) {
    if (memcmp(bytes, utf8_mark, mark_size) == 0) memset(bytes, ' ', mark_size);
    source->is_utf16 = !memcmp(bytes, "\xff\xfe", 2) || !memcmp(bytes, "\xfe\xff", 2);
  }
  for (size_t i = 0; !source->has_text && i < size; i++)
    source->has_text = !bytes[i] || !strchr(" \t\r\n", bytes[i]);
  source->has_nul |= memchr(bytes, 0, size) != NULL;
  source->size += size;
  return source->size > (size_t)LARGEST_MIB << 20 ? 0 : size;
}

static json_t *parse(struct fields *fields, FILE *file) {
  struct source source = {.file = file};
  json_error_t error;
  json_t *root = json_load_callback(read_bytes, &source, JSON_DECODE_ANY, &error);
  if (source.error)
    fields_reject(fields, "%s", strerror(source.error));
  else if (source.size > (size_t)LARGEST_MIB << 20)
    fields_reject(fields, "it is larger than %d MiB, which no profile is", LARGEST_MIB);
  else if (!source.has_text)
    fields_reject(fields, "the file is empty");
  else if (source.is_utf16)
    fields_reject(fields, "it is in UTF-16; convert it to UTF-8, as with iconv -f utf-16 -t utf-8");
  else if (source.has_nul)
    fields_reject(fields, "it holds NUL bytes, so it is not text, and not a profile");
  else if (!root && json_error_code(&error) == json_error_premature_end_of_input)
    fields_reject(fields, "it is cut short, at line %d", error.line);
  else if (!root && json_error_code(&error) == json_error_stack_overflow)
    fields_reject(fields, "it is nested too deeply to be a profile");
  else if (!root)
    fields_reject(fields, "it is not a profile in JSON: line %d: %s", error.line, error.text);
  return root;
}

static void read_points(struct fields *fields, const json_t *object, struct distribution *values) {
  const json_t *pairs = field_of_type(fields, object, "histogram", JSON_ARRAY);
  values->points = fields_allocate(fields, json_array_size(pairs), sizeof *values->points);
  for (size_t i = 0; i < json_array_size(pairs) && fields_are_sound(fields); i++) {
    const json_t *pair = json_array_get(pairs, i);
    values->points[values->point_count++] =
        (struct point){fields_to_count(fields, json_array_get(pair, 0), "histogram"),
                       fields_to_count(fields, json_array_get(pair, 1), "histogram")};
  }
}

static void read_distribution(struct fields *fields, const json_t *object, const char *unit,
                              struct distribution *values) {
  char key[32];
  values->has_percentiles = true;
  FOR_EACH_FIGURE (id) {
    if (figures[id].kind != KIND_STATISTIC) continue;
    snprintf(key, sizeof key, "%s%s", figures[id].key, unit);
    *statistic_in(values, id) = field_count(fields, object, key);
    if (figures[id].flags & NEEDS_HISTOGRAM && !field_is_present(object, key))
      values->has_percentiles = false;
    else if (json_is_null(json_object_get(object, key)))
      values->unknown |= FIGURE_BIT(id);
  }
  values->first_at_ns = field_count(fields, object, "first_at_ns");
  values->last_at_ns = field_count(fields, object, "last_at_ns");
  read_points(fields, object, values);
}

/* The first release did not interpolate P95 and P99, so they are taken from the histogram again. */
static void renew_percentiles(struct fields *fields, struct distribution *values) {
  struct distribution renewed = *values;
  if (!fields_are_sound(fields) || !values->has_percentiles) return;
  require_memory(distribution_finish(&renewed, fields->scratch));
  values->points = renewed.points;
  values->point_count = renewed.point_count;
  if (renewed.has_percentiles) *values = renewed;
  values->p95 = max_u64(values->p95, values->median);
  values->p99 = max_u64(values->p99, values->p95);
}

static void read_work(struct fields *fields, const json_t *object, uint64_t *amounts,
                      struct profile *profile) {
  const json_t *work = field_of_type(fields, object, "work", JSON_OBJECT);
  FOR_EACH_FIGURE (id) {
    if (figures[id].kind != KIND_WORK) continue;
    amounts[figures[id].index] = field_count(fields, work, figures[id].key);
    profile->measures[id] |= field_is_present(work, figures[id].key);
  }
}

static struct open_call *read_open_calls(struct fields *fields, const json_t *object) {
  const json_t *list = field_of_type(fields, object, "open_ns", JSON_ARRAY);
  size_t count = json_array_size(list);
  struct open_call *calls = count ? fields_allocate(fields, count, sizeof *calls) : NULL;
  for (size_t i = 0; i < count; i++)
    calls[i] = (struct open_call){fields_to_count(fields, json_array_get(list, i), "open_ns"),
                                  i + 1 < count ? &calls[i + 1] : NULL};
  return calls;
}

static void read_range(struct fields *fields, const json_t *object, void *item, void *context) {
  struct profile *profile = context;
  static const char *const required[] = {"label", "count", "total_ns", "mean_ns"};
  for (size_t i = 0; i < LENGTH_OF(required); i++)
    if (!json_object_get(object, required[i]))
      fields_reject(fields, "\"%s\" is missing", required[i]);

  struct profile_range *range = item;
  *range = (struct profile_range){.label = field_text(fields, object, "label"),
                                  .file = field_text(fields, object, "file"),
                                  .line = (uint32_t)field_count(fields, object, "line"),
                                  .is_in_tree = !json_is_null(json_object_get(object, "work"))};
  if (!range->label) fields_reject(fields, "\"label\" is not a string");
  FOR_EACH_FIGURE (id) {
    if (figures[id].kind != KIND_SUM) continue;
    *figure_in(range, id) = field_count(fields, object, figures[id].key);
    profile->measures[id] |= field_is_present(object, figures[id].key);
  }
  read_distribution(fields, object, "_ns", &range->time);
  if (field_is_present(object, "mean_ns"))
    range->time.count = field_is_present(object, "timed_count")
                            ? field_count(fields, object, "timed_count")
                            : range->count;
  if (!field_is_present(object, "sum_ns")) range->time.sum = range->time.mean * range->time.count;
  renew_percentiles(fields, &range->time);
  range->open_calls = read_open_calls(fields, object);
  read_work(fields, object, range->work, profile);
  range->across_ranks = read_across_ranks(fields, object);
  for (int kind = 0; kind < MEMORY_KIND_COUNT; kind++) {
    char key[32];
    snprintf(key, sizeof key, "%s_peak", memory_names[kind]);
    const json_t *peak = field_of_type(fields, object, key, JSON_OBJECT);
    range->peak[kind].count = field_count(fields, peak, "count");
    if (peak) read_distribution(fields, peak, "_bytes", &range->peak[kind]);
    renew_percentiles(fields, &range->peak[kind]);
  }
}

static void read_node(struct fields *fields, const json_t *object, void *item, void *context) {
  struct profile *profile = context;
  struct profile_node *node = item;
  *node = (struct profile_node){.range = field_index(fields, object, "range", profile->range_count),
                                .parent = PROFILE_NO_PARENT,
                                .count = field_count(fields, object, "count"),
                                .self_ns = field_count(fields, object, "self_ns")};
  node->open_count = field_count(fields, object, "open_count");
  read_work(fields, object, node->work, profile);
  node->launched = read_device_work(fields, object, "launched");
  node->worker_ns = field_count(fields, object, "worker_ns");
  const json_t *threads = field_of_type(fields, object, "across_threads", JSON_OBJECT);
  node->across_threads = (struct across_threads){
      field_count(fields, threads, "count"), field_count(fields, threads, "min_ns"),
      field_count(fields, threads, "mean_ns"), field_count(fields, threads, "max_ns")};
  if (!field_is_present(object, "parent")) return;
  uint64_t parent = field_count(fields, object, "parent");
  if (parent >= fields->index)
    fields_reject(fields, "the parent, %lu, does not come first, so the tree may have a cycle",
                  parent);
  node->parent = (uint32_t)parent;
}

/* Undoes write_self_calls, in report/json.c. */
static void gather_self_calls(struct profile *profile) {
  static const uint64_t no_work[WORK_KIND_COUNT];
  for (; profile->node_count; profile->node_count--) {
    const struct profile_node *last = &profile->nodes[profile->node_count - 1];
    if (last->parent == PROFILE_NO_PARENT || profile->nodes[last->parent].range != last->range ||
        last->self_ns || last->counted || last->launched ||
        memcmp(last->work, no_work, sizeof no_work) != 0)
      return;
    profile->nodes[last->parent].count += last->count;
    profile->nodes[last->parent].self_calls += last->count;
  }
}

static void read_thread_row(struct fields *fields, const json_t *object, void *item,
                            void *context) {
  const struct profile *profile = context;
  *(struct profile_thread_row *)item = (struct profile_thread_row){
      .range = field_index(fields, object, "range", profile->range_count),
      .is_timed = field_is_present(object, "total_ns"),
      .count = field_count(fields, object, "count"),
      .total_ns = field_count(fields, object, "total_ns"),
      .mean_ns = field_count(fields, object, "mean_ns"),
      .min_ns = field_count(fields, object, "min_ns"),
      .max_ns = field_count(fields, object, "max_ns")};
}

static void read_thread(struct fields *fields, const json_t *object, void *item, void *profile) {
  struct profile_thread *thread = item;
  thread->id = field_count(fields, object, "id");
  thread->name = field_text(fields, object, "name");
  thread->earlier_threads = field_count(fields, object, "earlier_threads");
  thread->rows = field_list(fields, object, "ranges", sizeof *thread->rows, &thread->row_count,
                            read_thread_row, profile);
}

static void read_devices(struct fields *fields, const json_t *root, struct profile *profile) {
  profile->gpu = read_gpu(fields, root);
  const json_t *waits = field_of_type(fields, root, "waits", JSON_OBJECT);
  profile->waits = (struct profile_waits){
      .count = field_count(fields, waits, "count"),
      .total_ns = field_count(fields, waits, "total_ns"),
      .skipped_in_capture = field_count(fields, waits, "skipped_in_capture"),
      .skipped_in_host_function = field_count(fields, waits, "skipped_in_host_function"),
      .skipped_for_framework = field_count(fields, waits, "skipped_for_framework")};

  read_work(fields, root, profile->work, profile);
  const json_t *tracked = field_of_type(fields, root, "memory", JSON_ARRAY);
  for (size_t i = 0; i < json_array_size(tracked); i++) {
    const char *name = json_string_value(json_array_get(tracked, i));
    for (int kind = 0; name && kind < MEMORY_KIND_COUNT; kind++)
      profile->tracks_memory[kind] |= strcmp(name, memory_names[kind]) == 0;
  }
}

static void read_run(struct fields *fields, const json_t *root, struct profile *profile) {
  profile->run = (struct profile_run){.command = field_text(fields, root, "command"),
                                      .host = field_text(fields, root, "host"),
                                      .pid = field_count(fields, root, "pid"),
                                      .rank = field_count(fields, root, "rank"),
                                      .start_time = field_count(fields, root, "start_time"),
                                      .id = field_count(fields, root, "run_id"),
                                      .resets = field_count(fields, root, "resets"),
                                      .world_size = field_count(fields, root, "world_size"),
                                      .has_peers = field_flag(fields, root, "peers"),
                                      .has_rank = field_is_present(root, "rank"),
                                      .is_before_exec = field_flag(fields, root, "before_exec"),
                                      .is_forked = field_flag(fields, root, "forked")};
  profile->is_tree_regrouped = field_flag(fields, root, "tree_regrouped");
  profile->view.filter = field_text(fields, root, "filter");
  profile->duration_ns = field_count(fields, root, "duration_ns");
  profile->times_blocked = field_count(fields, root, "times_blocked");
  profile->has_times_blocked = field_is_present(root, "times_blocked");
  profile->stalled_ns = field_count(fields, root, "stalled_ns");
  const json_t *overhead = field_of_type(fields, root, "overhead", JSON_OBJECT);
  profile->overhead = (struct profile_overhead){
      field_count(fields, overhead, "timed_ps"), field_count(fields, overhead, "inside_ps"),
      field_count(fields, overhead, "untimed_ps"), field_count(fields, overhead, "run_ns")};
  profile->signal_name = field_text(fields, root, "signal");
  const char *moment = field_text(fields, root, "moment");
  profile->moment = profile->signal_name ? PROFILE_AT_SIGNAL : PROFILE_AT_EXIT;
  for (int each = 0; moment && !profile->signal_name && each < PROFILE_MOMENT_COUNT; each++)
    if (each != PROFILE_AT_SIGNAL && strcmp(moment, moment_names[each]) == 0)
      profile->moment = each;
}

static void read_partial(struct fields *fields, const json_t *root,
                         struct profile_partial *partial) {
  const json_t *names = field_of_type(fields, root, "partial", JSON_ARRAY);
  for (size_t i = 0; i < json_array_size(names); i++) {
    const char *name = json_string_value(json_array_get(names, i));
    if (!name) continue;
    FOR_EACH_FIGURE (id)
      partial->figures[id] |= figure_names[id] && strcmp(name, figure_names[id]) == 0;
    partial->calls |= strcmp(name, "calls") == 0;
    partial->samples |= strcmp(name, "samples") == 0;
  }
}

static void read_coverage(struct fields *fields, const json_t *root, struct profile *profile) {
  const json_t *interval = field_of_type(fields, root, "interval", JSON_OBJECT);
  profile->interval = (struct profile_interval){interval, field_count(fields, interval, "from_ns"),
                                                field_count(fields, interval, "to_ns")};
  profile->process_count = field_count(fields, root, "processes");
  profile->missing_processes = field_count(fields, root, "missing_processes");
  read_partial(fields, root, &profile->partial);
  const json_t *steps = field_of_type(fields, root, "steps", JSON_OBJECT);
  profile->steps = (struct profile_steps){steps, field_count(fields, steps, "first"),
                                          field_count(fields, steps, "count")};
  const json_t *ranks = field_of_type(fields, root, "ranks", JSON_ARRAY);
  profile->ranks = fields_allocate(fields, json_array_size(ranks), sizeof *profile->ranks);
  for (size_t i = 0; i < json_array_size(ranks) && fields_are_sound(fields); i++) {
    profile->ranks[profile->rank_count++] =
        fields_to_count(fields, json_array_get(ranks, i), "ranks");
    if (i && profile->ranks[i] <= profile->ranks[i - 1])
      fields_reject(fields, "\"ranks\" is not in ascending order");
  }
  const json_t *times = field_of_type(fields, root, "rank_run_ns", JSON_ARRAY);
  if (!times || json_array_size(times) != profile->rank_count) return;
  profile->rank_run_ns = fields_allocate(fields, profile->rank_count, sizeof(uint64_t));
  for (size_t i = 0; i < profile->rank_count && fields_are_sound(fields); i++)
    profile->rank_run_ns[i] = fields_to_count(fields, json_array_get(times, i), "rank_run_ns");
}

static void check_format(struct fields *fields, const json_t *root) {
  const char *format = json_string_value(json_object_get(root, "format"));
  if (json_is_object(json_array_get(root, 0)) && json_object_get(json_array_get(root, 0), "ph"))
    fields_reject(fields, "it is a trace, which Perfetto opens; a profile comes from PROF_OUTPUT");
  if (!format || strcmp(format, "prof") != 0)
    fields_reject(fields, "it is not a profile of ours: it lacks \"format\": \"prof\"");
  uint64_t version = field_count(fields, root, "version");
  if (version > PROFILE_FORMAT_VERSION)
    fields_reject(fields,
                  "its format has version %lu, and this prof reads up to version %d; update prof",
                  version, PROFILE_FORMAT_VERSION);
  if (!version) fields_reject(fields, "\"version\" is missing, or 0");
  if (!field_is_present(root, "ranges")) fields_reject(fields, "\"ranges\" is missing");
}

/* A file may hold the ranges alone. Each is then a root. */
static void make_flat_tree(struct fields *fields, struct profile *profile) {
  profile->nodes = fields_allocate(fields, profile->range_count, sizeof *profile->nodes);
  for (uint32_t i = 0; i < profile->range_count; i++)
    profile->nodes[profile->node_count++] =
        (struct profile_node){.range = i,
                              .parent = PROFILE_NO_PARENT,
                              .count = profile->ranges[i].count,
                              .self_ns = profile->ranges[i].self_ns};
}

bool profile_read(FILE *file, struct profile *profile, struct scratch *scratch,
                  char cause[READ_ERROR_SIZE]) {
  struct fields fields = {.scratch = scratch, .cause = cause};
  *profile = (struct profile){0};
  cause[0] = '\0';
  json_t *root = parse(&fields, file);
  check_format(&fields, root);
  read_run(&fields, root, profile);
  read_coverage(&fields, root, profile);
  read_devices(&fields, root, profile);
  profile->ranges = field_list(&fields, root, "ranges", sizeof *profile->ranges,
                               &profile->range_count, read_range, profile);
  profile->nodes = field_list(&fields, root, "tree", sizeof *profile->nodes, &profile->node_count,
                              read_node, profile);
  profile->threads = field_list(&fields, root, "threads", sizeof *profile->threads,
                                &profile->thread_count, read_thread, profile);
  if (!field_is_present(root, "tree")) make_flat_tree(&fields, profile);
  read_counters(&fields, root, profile);
  if (fields_are_sound(&fields)) gather_self_calls(profile);
  if (fields_are_sound(&fields) && !profile_add_up_tree(profile))
    fields_reject(&fields, "the times in its tree add up to more than 2^63 ns");
  if (fields_are_sound(&fields) && !profile->measures[FIGURE_SELF_DEVICE])
    profile_add_up_self_device(profile); /* the first release did not save it */
  profile->measures[FIGURE_SELF_DEVICE] = profile->measures[FIGURE_DEVICE];
  read_functions(&fields, root, profile);
  json_decref(root);
  return fields_are_sound(&fields);
}
