/* prof_query and prof_query_all. */
#include <errno.h>
#include <string.h>

#include "process/lifecycle.h"
#include "process/publish.h"
#include "prof/prof.h"
#include "profile/distribution.h"

static struct prof_distribution public_form(const struct distribution *values) {
  return (struct prof_distribution){values->mean,   values->min,   values->max,
                                    values->median, values->p95,   values->p99,
                                    values->std,    values->first, values->last};
}

static struct prof_stats stats_of(const struct profile_range *range) {
  return (struct prof_stats){.size = sizeof(struct prof_stats),
                             .count = range->count,
                             .total_ns = range->total_ns,
                             .self_ns = range->self_ns,
                             .time_ns = public_form(&range->time),
                             .device_peak_bytes = public_form(&range->peak[MEMORY_DEVICE]),
                             .host_peak_bytes = public_form(&range->peak[MEMORY_HOST])};
}

static int find(const char *label, struct profile_range *found, struct scratch *scratch) {
  struct profile profile = {0};
  if (!publish_to_program(&profile, scratch)) return ENOMEM;
  if (!label && !distribution_pool(&profile, found, scratch)) return ENOMEM;
  for (size_t i = 0; label && i < profile.range_count; i++)
    if (strcmp(profile.ranges[i].label, label) == 0) *found = profile.ranges[i];
  return found->count ? 0 : ENOENT;
}

EXPORTED int prof_query(const char *label, struct prof_stats *stats) {
  if (!stats || stats->size < offsetof(struct prof_stats, total_ns)) return EINVAL;
  lifecycle_start();
  int saved_errno = errno;
  struct scratch scratch = {0};
  struct profile_range range = {0};
  int error = find(label, &range, &scratch);
  struct prof_stats whole = stats_of(&range);
  whole.size = min_u64(stats->size, sizeof whole);
  memcpy(stats, &whole, whole.size);
  scratch_free(&scratch);
  errno = saved_errno;
  return error;
}

EXPORTED int prof_query_all(prof_stats_callback callback, void *context) {
  if (!callback) return EINVAL;
  lifecycle_start();
  int saved_errno = errno;
  struct scratch scratch = {0};
  struct profile profile = {0};
  bool is_taken = publish_to_program(&profile, &scratch);
  for (size_t i = 0; is_taken && i < profile.range_count; i++) {
    struct prof_stats stats = stats_of(&profile.ranges[i]);
    if (stats.count) callback(profile.ranges[i].label, &stats, context);
  }
  scratch_free(&scratch);
  errno = saved_errno;
  return is_taken ? 0 : ENOMEM;
}
