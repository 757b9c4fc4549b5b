#include "merge_traces.h"

#include <errno.h>
#include <jansson.h>
#include <string.h>
#include <sys/stat.h>

#include "cli.h"
#include "rank_list.h"
#include "report/files.h"
#include "report/ranks.h"

/* Enough for nanoseconds in a trace of eleven days. */
enum { TIME_DIGITS = 15 };

struct trace {
  const char *path;
  FILE *file;
  size_t events; /* read so far */
};

static int next_character(FILE *file) {
  int character;
  while ((character = getc(file)) > 0 && strchr(" \t\r\n\xef\xbb\xbf", character)) {}
  return character;
}

bool is_trace(const char *path) {
  struct stat status;
  FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "rb") : NULL;
  bool is_list = file && next_character(file) == '[';
  if (file) fclose(file);
  return is_list;
}

static struct trace open_trace(const char *path) {
  struct trace trace = {path, fopen(path, "rb"), 0};
  if (!trace.file) fail("%s: %s", path, strerror(errno));
  if (next_character(trace.file) != '[')
    fail("%s: it is not a trace, as the first file is; merge traces and profiles apart", path);
  return trace;
}

/* NULL at the end, which in the trace of a killed process may come anywhere. */
static json_t *next_event(struct trace *trace) {
  json_error_t error = {0};
  int next = next_character(trace->file);
  if (next == ']') return NULL;
  if (ferror(trace->file)) fail("%s: %s", trace->path, strerror(errno));
  if (next != ',' && next != EOF) ungetc(next, trace->file);
  json_t *event = json_loadf(trace->file, JSON_DISABLE_EOF_CHECK, &error);
  trace->events++;
  if (json_is_object(event)) return event;
  if (ferror(trace->file)) fail("%s: %s", trace->path, strerror(errno));
  if (!feof(trace->file))
    fail("%s: event %lu is not an object in JSON; %s", trace->path, trace->events, error.text);
  caution("%s: it is cut short, and its first %lu events are used", trace->path, trace->events - 1);
  return NULL;
}

static bool is_header(const json_t *event) {
  const char *name = json_string_value(json_object_get(event, "name"));
  const char *phase = json_string_value(json_object_get(event, "ph"));
  return name && phase && strcmp(phase, "M") == 0 && strcmp(name, TRACE_HEADER_NAME) == 0;
}

static uint64_t count_in(const json_t *object, const char *key) {
  const json_t *value = json_object_get(object, key);
  double number = json_number_value(value);
  if (number < 0 || number >= 0x1p63) return 0;
  return json_is_integer(value) ? (uint64_t)json_integer_value(value) : (uint64_t)number;
}

/* The time of day at the trace's 0, or UINT64_MAX if it is empty. */
static uint64_t read_origin(const char *path, struct rank_list *list, struct profile *job) {
  struct trace trace = open_trace(path);
  json_t *header = next_event(&trace);
  fclose(trace.file);
  if (!header) return UINT64_MAX;
  const json_t *facts = json_object_get(header, "args");
  uint64_t origin_ns = count_in(facts, "origin_ns");
  if (!is_header(header) || !origin_ns)
    fail("%s: it does not say when it began, as one from PROF_TRACE does", path);
  if (json_object_get(facts, "merged"))
    fail("%s: it is merged already; name the ranks' own traces", path);
  rank_list_add(list, path,
                &(struct profile){.run = {.has_rank = json_object_get(facts, "rank"),
                                          .rank = count_in(facts, "rank"),
                                          .pid = count_in(header, "pid")},
                                  .steps.first = origin_ns});
  job->run.world_size = max_u64(job->run.world_size, count_in(facts, "world_size"));
  json_decref(header);
  return origin_ns;
}

static int deliver(const char *bytes, size_t size, void *out) {
  text_bytes(out, bytes, size);
  return 0;
}

/* Processes on different hosts may share a pid, so each gets a new one. */
static void copy_events(const char *path, json_int_t pid, uint64_t delay_ns, struct text *out) {
  struct trace trace = open_trace(path);
  for (json_t *event; (event = next_event(&trace)); json_decref(event)) {
    if (is_header(event)) continue;
    const json_t *time = json_object_get(event, "ts");
    if (time)
      json_object_set_new(event, "ts",
                          json_real(json_number_value(time) + (double)delay_ns / 1000));
    json_object_set_new(event, "pid", json_integer(pid));
    text_string(out, ",\n");
    json_dump_callback(event, deliver, out, JSON_COMPACT | JSON_REAL_PRECISION(TIME_DIGITS));
  }
  fclose(trace.file);
}

const char *merge_traces(char *const *paths, size_t count, const char *output) {
  struct rank_list list = {0};
  struct profile job = {0};
  uint64_t *origins = allocate(count, sizeof *origins), earliest = INT64_MAX;
  for (size_t i = 0; i < count; i++)
    earliest = min_u64(earliest, origins[i] = read_origin(paths[i], &list, &job));
  rank_list_finish(&list, &job);

  struct text *out = output_open(output);
  text_format(out,
              "[\n{\"ph\":\"M\",\"pid\":1,\"tid\":0,\"name\":\"" TRACE_HEADER_NAME
              "\",\"args\":{\"origin_ns\":%lu,\"merged\":true}}",
              earliest);
  for (size_t i = 0; i < count; i++)
    if (origins[i] != UINT64_MAX)
      copy_events(paths[i], (json_int_t)i + 1, origins[i] - earliest, out);
  text_string(out, "\n]\n");
  output = output_close();

  if (!ranks_missing(&job)) return output;
  struct text note = text_to_stream(stderr);
  text_string(&note, "prof: ");
  ranks_write_missing(&note, &job);
  text_flush(&note);
  return output;
}
