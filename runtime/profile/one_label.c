#include "profile/one_label.h"

static void keep_thread_rows(struct profile_thread *thread, const struct profile *profile,
                             const char *label) {
  size_t kept = 0;
  for (size_t i = 0; i < thread->row_count; i++) {
    struct profile_thread_row row = thread->rows[i];
    if (!label_is_of(profile->ranges[row.range].label, label)) continue;
    thread->rows[kept] = row;
    thread->rows[kept].range = 0; /* its new index is the number of kept ranges before it */
    for (uint32_t before = 0; before < row.range; before++)
      thread->rows[kept].range += label_is_of(profile->ranges[before].label, label);
    kept++;
  }
  thread->row_count = kept;
}

void profile_keep_label(struct profile *profile, const char *label) {
  for (size_t i = 0; i < profile->thread_count; i++)
    keep_thread_rows(&profile->threads[i], profile, label);
  size_t kept = 0;
  for (size_t i = 0; i < profile->range_count; i++)
    if (label_is_of(profile->ranges[i].label, label)) profile->ranges[kept++] = profile->ranges[i];
  profile->range_count = kept;
  profile->node_count = 0;
  gpu_drop_tables(&profile->gpu);
  profile->function_count = profile->frame_count = profile->line_count = 0;
  profile->sampling = (struct profile_sampling){0};
  /* What lay outside ranges, and the run's overhead, could not be worked out from the rest. */
  profile->counted = NULL;
  profile->overhead.run_ns = 0;
  profile->view.filter = label;
}
