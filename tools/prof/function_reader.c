#include "function_reader.h"

#include "base/words.h"
#include "cli.h"
#include "profile/frames.h"

static void read_function(struct fields *fields, const json_t *object, void *item, void *unused) {
  (void)unused;
  const char *source = field_text(fields, object, "named_from");
  int naming = source ? word_find(word_trimmed(source), naming_names, NAMING_COUNT) : -1;
  struct profile_function *function = item;
  *function =
      (struct profile_function){.name = field_text(fields, object, "name"),
                                .file = field_text(fields, object, "file"),
                                .library = field_text(fields, object, "library"),
                                .line = (uint32_t)field_count(fields, object, "line"),
                                .naming = naming < 0 ? NAMING_NONE : (enum naming)naming,
                                .samples = field_count(fields, object, "samples"),
                                .self_ns = field_count(fields, object, "self_ns"),
                                .total_samples = field_count(fields, object, "total_samples"),
                                .total_ns = field_count(fields, object, "total_ns"),
                                .calls = field_count(fields, object, "calls"),
                                .has_calls = field_is_present(object, "calls")};
  if (!function->name) fields_reject(fields, "\"name\" is missing");
}

static uint32_t optional_index(struct fields *fields, const json_t *object, const char *key,
                               size_t limit) {
  return field_is_present(object, key) ? field_index(fields, object, key, limit) : PROFILE_NONE;
}

static void read_frame(struct fields *fields, const json_t *object, void *item, void *context) {
  const struct profile *profile = context;
  struct profile_frame *frame = item;
  *frame = (struct profile_frame){
      .function = optional_index(fields, object, "function", profile->function_count),
      .range = optional_index(fields, object, "range", profile->range_count),
      .parent = optional_index(fields, object, "parent", fields->index),
      .samples = field_count(fields, object, "samples"),
      .self_ns = field_count(fields, object, "self_ns")};
  if (frame->function == PROFILE_NONE && frame->range == PROFILE_NONE)
    fields_reject(fields, "it has neither a function nor a range");
}

static void read_line(struct fields *fields, const json_t *object, void *item, void *context) {
  const struct profile *profile = context;
  struct profile_line *line = item;
  *line = (struct profile_line){
      .function = field_index(fields, object, "function", profile->function_count),
      .file = field_text(fields, object, "file"),
      .line = (uint32_t)field_count(fields, object, "line"),
      .samples = field_count(fields, object, "samples"),
      .self_ns = field_count(fields, object, "self_ns")};
  if (!line->file) fields_reject(fields, "\"file\" is missing");
}

void read_functions(struct fields *fields, const json_t *root, struct profile *profile) {
  const json_t *sampling = field_of_type(fields, root, "sampling", JSON_OBJECT);
  profile->sampling =
      (struct profile_sampling){.rate = field_count(fields, sampling, "rate"),
                                .samples = field_count(fields, sampling, "samples"),
                                .sampled_ns = field_count(fields, sampling, "sampled_ns"),
                                .cpu_ns = field_count(fields, sampling, "cpu_ns"),
                                .wall_ns = field_count(fields, sampling, "wall_ns"),
                                .process_ns = field_count(fields, sampling, "process_ns")};
  profile->functions = field_list(fields, root, "functions", sizeof *profile->functions,
                                  &profile->function_count, read_function, NULL);
  profile->frames = field_list(fields, root, "frames", sizeof *profile->frames,
                               &profile->frame_count, read_frame, profile);
  profile->lines = field_list(fields, root, "lines", sizeof *profile->lines, &profile->line_count,
                              read_line, profile);
  if ((profile->frame_count || profile->sampling.samples) && !profile->sampling.rate)
    fields_reject(fields, "it has samples, but \"sampling\" gives no rate");
  uint128 whole_ns = 0;
  for (size_t i = 0; fields_are_sound(fields) && i < profile->frame_count; i++)
    whole_ns += profile->frames[i].self_ns;
  if (whole_ns > INT64_MAX)
    fields_reject(fields, "the times in its frames add up to more than 2^63 ns");
  if (fields_are_sound(fields)) require_memory(functions_finish(profile, fields->scratch));
}
