#include "subtract_functions.h"

#include <string.h>

#include "cli.h"
#include "profile/frames.h"
#include "subtract_distributions.h"

/* A few samples may move to another frame, as when a function turns out to be a marked one. */
enum { FEW_STRAY_SAMPLES = 8, MOST_STRAY_DIVISOR = 100 };

static bool is_at_same_place(const struct profile_function *a, const struct profile_function *b) {
  return a->line == b->line && strcmp(a->file ? a->file : "", b->file ? b->file : "") == 0;
}

/* A name gains its parameters, or its file, once the profile has another function of that name. */
static bool differ_in_ending(const char *a, const char *b) {
  while (*a && *a == *b) a++, b++;
  const char *ending = *a ? a : b;
  return (!*a || !*b) && (*ending == '(' || strncmp(ending, " (", 2) == 0);
}

static uint32_t find_function(const struct profile *later, struct index_entry **by_name,
                              const struct profile_function *wanted) {
  uint32_t namesake = *index_in(by_name, wanted->name, 0);
  if (namesake != PROFILE_NONE && is_at_same_place(&later->functions[namesake], wanted))
    return namesake;
  for (uint32_t i = 0; i < later->function_count; i++) {
    const struct profile_function *function = &later->functions[i];
    if (function->total_samples >= wanted->total_samples && is_at_same_place(function, wanted) &&
        differ_in_ending(function->name, wanted->name))
      return i;
  }
  return namesake;
}

/* Returns the later index of each earlier function. */
static const uint32_t *subtract_rows(struct profile *later, const struct profile *earlier) {
  struct index_entry *by_name = NULL;
  uint32_t *indices = allocate(earlier->function_count, sizeof *indices);
  for (uint32_t i = 0; i < later->function_count; i++)
    *index_in(&by_name, later->functions[i].name, 0) = i;
  for (size_t i = 0; i < earlier->function_count; i++) {
    const struct profile_function *before = &earlier->functions[i];
    if ((indices[i] = find_function(later, &by_name, before)) == PROFILE_NONE) continue;
    struct profile_function *function = &later->functions[indices[i]];
    subtract(&function->samples, before->samples);
    subtract(&function->self_ns, before->self_ns);
    subtract(&function->total_samples, before->total_samples);
    subtract(&function->total_ns, before->total_ns);
    subtract(&function->calls, before->calls);
  }
  return indices;
}

static uint32_t *frame_entry(struct index_entry **table, uint32_t parent, uint32_t function,
                             uint32_t range) {
  return index_in(table, spell_integer(range).text, (uint64_t)parent << 32 | function);
}

/* Changes an earlier index into the later one. False if there is none. */
static bool translate(uint32_t *index, const uint32_t *indices) {
  return *index == PROFILE_NONE || (*index = indices[*index]) != PROFILE_NONE;
}

/* Returns how many of the earlier samples have no frame in the later profile. */
static uint64_t subtract_frames(struct profile *later, const struct profile *earlier,
                                const uint32_t *functions, const uint32_t *ranges) {
  struct index_entry *table = NULL;
  uint32_t *indices = allocate(earlier->frame_count, sizeof *indices);
  uint64_t strays = 0;
  for (uint32_t i = 0; i < later->frame_count; i++) {
    const struct profile_frame *frame = &later->frames[i];
    *frame_entry(&table, frame->parent, frame->function, frame->range) = i;
  }
  for (size_t i = 0; i < earlier->frame_count; i++) {
    struct profile_frame before = earlier->frames[i];
    bool is_known = translate(&before.parent, indices) && translate(&before.function, functions) &&
                    translate(&before.range, ranges);
    indices[i] = is_known ? *frame_entry(&table, before.parent, before.function, before.range)
                          : PROFILE_NONE;
    if (indices[i] == PROFILE_NONE) {
      strays += before.samples;
      continue;
    }
    subtract(&later->frames[indices[i]].samples, before.samples);
    subtract(&later->frames[indices[i]].self_ns, before.self_ns);
  }
  return strays;
}

static void drop_empty_frames(struct profile *profile) {
  uint32_t *new_index = allocate(profile->frame_count, sizeof *new_index), kept = 0;
  frames_add_up(profile);
  for (size_t i = 0; i < profile->frame_count; i++) {
    struct profile_frame frame = profile->frames[i];
    if (!frame.total_samples) continue;
    translate(&frame.parent, new_index);
    profile->frames[new_index[i] = kept++] = frame;
  }
  profile->frame_count = kept;
}

static uint32_t *line_entry(struct index_entry **table, const struct profile_line *line) {
  return index_in(table, line->file, (uint64_t)line->function << 32 | line->line);
}

static void subtract_lines(struct profile *later, const struct profile *earlier,
                           const uint32_t *functions) {
  struct index_entry *table = NULL;
  for (uint32_t i = 0; i < later->line_count; i++) *line_entry(&table, &later->lines[i]) = i;
  for (size_t i = 0; i < earlier->line_count; i++) {
    struct profile_line before = earlier->lines[i];
    before.function = functions[before.function];
    uint32_t index = *line_entry(&table, &before);
    if (index == PROFILE_NONE) continue;
    subtract(&later->lines[index].samples, before.samples);
    subtract(&later->lines[index].self_ns, before.self_ns);
  }
  size_t kept = 0;
  for (size_t i = 0; i < later->line_count; i++)
    if (later->lines[i].samples) later->lines[kept++] = later->lines[i];
  later->line_count = kept;
}

bool subtract_functions(struct profile *later, const struct profile *earlier,
                        const uint32_t *ranges) {
  struct profile_sampling *sampling = &later->sampling;
  subtract(&sampling->samples, earlier->sampling.samples);
  subtract(&sampling->sampled_ns, earlier->sampling.sampled_ns);
  subtract(&sampling->cpu_ns, earlier->sampling.cpu_ns);
  subtract(&sampling->wall_ns, earlier->sampling.wall_ns);
  subtract(&sampling->process_ns, earlier->sampling.process_ns);
  const uint32_t *functions = subtract_rows(later, earlier);
  uint64_t strays = subtract_frames(later, earlier, functions, ranges);
  drop_empty_frames(later);
  subtract_lines(later, earlier, functions);
  require_memory(functions_finish(later, &heap));
  return strays <= FEW_STRAY_SAMPLES + sampling->samples / MOST_STRAY_DIVISOR;
}
