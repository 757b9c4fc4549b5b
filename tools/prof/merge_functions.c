#include "merge_functions.h"

#include "cli.h"

static bool add(uint64_t *sum, uint64_t amount) { return (*sum += amount) <= INT64_MAX; }

/* Processes run side by side or within one another, so their wall times do not add. */
static bool add_sampling(struct profile_sampling *sum, const struct profile_sampling *part) {
  sum->rate = max_u64(sum->rate, part->rate);
  sum->wall_ns = max_u64(sum->wall_ns, part->wall_ns);
  return add(&sum->samples, part->samples) && add(&sum->sampled_ns, part->sampled_ns) &&
         add(&sum->cpu_ns, part->cpu_ns) && add(&sum->process_ns, part->process_ns);
}

static bool add_function(struct profile_function *sum, const struct profile_function *part) {
  sum->has_calls |= part->has_calls;
  return add(&sum->samples, part->samples) && add(&sum->self_ns, part->self_ns) &&
         add(&sum->total_samples, part->total_samples) && add(&sum->total_ns, part->total_ns) &&
         add(&sum->calls, part->calls);
}

static uint32_t merged_index(const uint32_t *indices, uint32_t index) {
  return index == PROFILE_NONE ? index : indices[index];
}

bool merge_functions(struct function_table *table, const struct profile *part,
                     const uint32_t *ranges, struct scratch *scratch) {
  struct profile *merged = table->profile;
  uint32_t *functions = scratch_allocate(scratch, part->function_count, sizeof *functions);
  uint32_t *frames = scratch_allocate(scratch, part->frame_count, sizeof *frames);
  require_memory(functions && frames);
  bool fits = add_sampling(&merged->sampling, &part->sampling);
  for (size_t i = 0; fits && i < part->function_count; i++) {
    require_memory((functions[i] = table_function(table, part->functions[i], NULL)) !=
                   PROFILE_NONE);
    fits = add_function(&merged->functions[functions[i]], &part->functions[i]);
  }
  for (size_t i = 0; fits && i < part->frame_count; i++) {
    const struct profile_frame *frame = &part->frames[i];
    if (!frame->total_samples) continue; /* it only shows a range, and is made again at the end */
    frames[i] =
        table_frame(table, merged_index(frames, frame->parent),
                    merged_index(functions, frame->function), merged_index(ranges, frame->range));
    require_memory(frames[i] != PROFILE_NONE);
    fits = add(&merged->frames[frames[i]].samples, frame->samples) &&
           add(&merged->frames[frames[i]].self_ns, frame->self_ns);
  }
  for (size_t i = 0; fits && i < part->line_count; i++) {
    const struct profile_line *line = &part->lines[i];
    uint32_t index = table_line(table, functions[line->function], line->file, line->line);
    require_memory(index != PROFILE_NONE);
    fits = add(&merged->lines[index].samples, line->samples) &&
           add(&merged->lines[index].self_ns, line->self_ns);
  }
  return fits;
}
