#include "subtract_profiles.h"

#include <string.h>

#include "cli.h"
#include "profile/figures.h"
#include "report/spelling.h"
#include "subtract_distributions.h"
#include "subtract_functions.h"

enum { CLOCK_ERROR_NS = 1000, CLOCK_ERROR_DIVISOR = 1000000 };

#define RESET_ADVICE "take two profiles with no reset between them"

struct subtraction {
  const struct named_profile *earlier;
  struct named_profile *later;
  /* The later index of each of the earlier profile's, or PROFILE_NONE. */
  uint32_t *ranges, *counters;
};

static void check_is_whole(const struct named_profile *each) {
  const struct profile *profile = &each->profile;
  if (profile->interval.is_set)
    fail("%s: it is an interval already; subtract two profiles that the program saved", each->name);
  if (profile->process_count || profile->rank_count || !profile->run.pid)
    fail("%s: it is not the profile of one process; subtract each process's own, and merge the "
         "results",
         each->name);
}

static bool are_same_text(const char *a, const char *b) {
  return strcmp(a ? a : "", b ? b : "") == 0;
}

static void check_pair(const struct named_profile *later, const struct named_profile *earlier) {
  const struct profile *a = &earlier->profile, *b = &later->profile;
  if (a->run.pid != b->run.pid)
    fail("%s and %s are not of one run: they are of the processes %lu and %lu; prof diff compares "
         "runs",
         earlier->name, later->name, a->run.pid, b->run.pid);
  if (a->run.id != b->run.id || a->run.start_time != b->run.start_time ||
      !are_same_text(a->run.host, b->run.host))
    fail("%s and %s are not of one run: they began at different times or on different hosts; "
         "prof diff compares runs",
         earlier->name, later->name);
  if (a->duration_ns == b->duration_ns)
    fail("%s and %s are of the same moment, so there is no interval", earlier->name, later->name);
  if (a->duration_ns > b->duration_ns)
    fail("%s was saved %s after %s; name the earlier one first", earlier->name,
         spell_duration(a->duration_ns - b->duration_ns).text, later->name);
  if (a->steps.is_scheduled && b->steps.is_scheduled && a->steps.first != b->steps.first)
    fail("%s and %s are of different cycles of PROF_SCHEDULE, and each cycle starts empty; take "
         "two of one cycle, or use accumulate=1",
         earlier->name, later->name);
  if (a->run.resets != b->run.resets)
    fail("prof_reset() or PROF_SCHEDULE emptied the profile between %s and %s; " RESET_ADVICE,
         earlier->name, later->name);
  if (!are_same_text(a->view.filter, b->view.filter))
    fail("%s and %s do not hold the same labels; save both whole, or both with one label",
         earlier->name, later->name);
  if (!a->run.id)
    caution("%s does not say whether the program has called prof_reset(); if it did so between "
            "the two, the figures are wrong",
            later->name);
}

static bool has_grown(uint64_t later_ns, uint64_t earlier_ns) {
  return later_ns > earlier_ns + earlier_ns / CLOCK_ERROR_DIVISOR + CLOCK_ERROR_NS;
}

static void subtract_work(uint64_t *later, const uint64_t *earlier) {
  for (int kind = 0; kind < WORK_KIND_COUNT; kind++) subtract(&later[kind], earlier[kind]);
}

static void subtract_device_work(struct device_work **later, const struct device_work *earlier) {
  for (; earlier; earlier = earlier->next) {
    struct device_work *work = device_work_entry(later, earlier->name, &heap);
    require_memory(work);
    subtract(&work->count, earlier->count);
    subtract(&work->total_ns, earlier->total_ns);
    subtract(&work->bytes, earlier->bytes);
  }
  while (*later) {
    if ((*later)->count)
      later = &(*later)->next;
    else
      *later = (*later)->next;
  }
}

/* A counter that has gone back to 0 may be missing from the later profile. */
static void match_counters(struct subtraction *subtraction) {
  const struct profile *earlier = &subtraction->earlier->profile;
  struct profile *later = &subtraction->later->profile;
  const char **names =
      (const char **)allocate(later->counter_count + earlier->counter_count, sizeof *names);
  later->counter_names = (const char **)memcpy((void *)names, (void *)later->counter_names,
                                               later->counter_count * sizeof *names);
  subtraction->counters = allocate(earlier->counter_count, sizeof(uint32_t));
  for (size_t i = 0; i < earlier->counter_count; i++) {
    size_t index = profile_find_counter(later, earlier->counter_names[i]);
    if (index == later->counter_count) names[later->counter_count++] = earlier->counter_names[i];
    subtraction->counters[i] = (uint32_t)index;
  }
}

static void subtract_amounts(const struct subtraction *subtraction, amounts *later,
                             amounts earlier) {
  FOR_EACH_AMOUNT (each, earlier)
    require_memory(amounts_add(later, subtraction->counters[each->counter], -each->value, &heap));
  amounts without_zeros = NULL;
  require_memory(amounts_add_all(&without_zeros, *later, &heap));
  *later = without_zeros;
}

static struct unfinished unfinished_calls(const struct profile_range *later,
                                          const struct profile_range *earlier) {
  struct unfinished calls = {.durations = earlier->open_calls};
  for (const struct open_call *call = earlier->open_calls; call; call = call->next) calls.running++;
  calls.suspended = earlier->abandoned_count + earlier->open_count;
  subtract(&calls.suspended, calls.running);
  /* No call began or was known to run, and yet time has passed in one, so it was resumed. */
  if (!calls.running && calls.suspended && later->count == earlier->count &&
      has_grown(later->total_ns, earlier->total_ns))
    calls.running = 1;
  return calls;
}

/* The interval's calls are those that ran in it, whenever they began. */
static void subtract_range(const struct subtraction *subtraction, struct profile_range *later,
                           struct profile_range *earlier) {
  struct unfinished unfinished = unfinished_calls(later, earlier);
  uint64_t open_count = later->open_count;
  later->count += unfinished.running;
  FOR_EACH_FIGURE (id)
    if (figures[id].kind == KIND_SUM) subtract(figure_in(later, id), *figure_in(earlier, id));
  if (!later->count) later->total_ns = later->self_ns = 0;
  later->open_count = min_u64(open_count, later->count);
  later->begun_before_count = min_u64(unfinished.running, later->count);
  subtract_work(later->work, earlier->work);
  subtract_amounts(subtraction, &later->counted, earlier->counted);
  subtract_amounts(subtraction, &later->counted_self, earlier->counted_self);
  subtract_distribution(&later->time, &earlier->time, &unfinished,
                        subtraction->later->profile.duration_ns);
  for (int kind = 0; kind < MEMORY_KIND_COUNT; kind++)
    subtract_peaks(&later->peak[kind], &earlier->peak[kind], later->count, &unfinished);
}

static void subtract_ranges(struct subtraction *subtraction) {
  const struct profile *earlier = &subtraction->earlier->profile;
  struct profile *later = &subtraction->later->profile;
  struct index_entry *by_label = NULL;
  for (uint32_t i = 0; i < later->range_count; i++) {
    *index_in(&by_label, later->ranges[i].label, 0) = i;
    later->ranges[i].open_calls = NULL;
  }
  subtraction->ranges = allocate(earlier->range_count, sizeof(uint32_t));
  for (size_t i = 0; i < earlier->range_count; i++) {
    struct profile_range *before = &earlier->ranges[i];
    uint32_t index = subtraction->ranges[i] = *index_in(&by_label, before->label, 0);
    uint64_t count = index == PROFILE_NONE ? 0 : later->ranges[index].count;
    /* A call that was open may have moved to another label since, by getting a tag. */
    if (count + before->open_count < before->count)
      fail("%s has %lu calls of %s, and %s only %lu, so it was reset; " RESET_ADVICE,
           subtraction->earlier->name, before->count, before->label, subtraction->later->name,
           count);
    if (index != PROFILE_NONE) subtract_range(subtraction, &later->ranges[index], before);
  }
  later->measures[FIGURE_BEGUN_BEFORE] = true;
}

static void subtract_node(const struct subtraction *subtraction, struct profile_node *later,
                          const struct profile_node *earlier) {
  later->count += earlier->open_count;
  subtract(&later->count, earlier->count);
  /* Where a node had several open calls, all but the outermost were direct recursion. */
  if (earlier->open_count)
    later->self_calls += min_u64(earlier->open_count - 1, earlier->self_calls);
  subtract(&later->self_calls, earlier->self_calls);
  later->self_calls = min_u64(later->self_calls, later->count);
  bool has_run = later->count || (subtraction->later->profile.ranges[later->range].count &&
                                  has_grown(later->self_ns, earlier->self_ns));
  subtract(&later->self_ns, has_run ? earlier->self_ns : later->self_ns);
  subtract(&later->worker_ns, earlier->worker_ns);
  if (earlier->across_threads.count) later->across_threads = (struct across_threads){0};
  subtract_work(later->work, earlier->work);
  subtract_amounts(subtraction, &later->counted, earlier->counted);
  subtract_device_work(&later->launched, earlier->launched);
}

static uint32_t *node_entry(struct index_entry **table, uint32_t parent, uint32_t range) {
  return index_in(table, "", (uint64_t)parent << 32 | range);
}

static void subtract_tree(const struct subtraction *subtraction) {
  const struct profile *earlier = &subtraction->earlier->profile;
  struct profile *later = &subtraction->later->profile;
  struct index_entry *table = NULL;
  uint32_t *indices = allocate(earlier->node_count, sizeof *indices);
  for (uint32_t i = 0; i < later->node_count; i++) {
    *node_entry(&table, later->nodes[i].parent, later->nodes[i].range) = i;
    later->nodes[i].open_count = 0;
  }
  for (size_t i = 0; i < earlier->node_count; i++) {
    const struct profile_node *before = &earlier->nodes[i];
    bool is_root = before->parent == PROFILE_NO_PARENT;
    uint32_t parent = is_root ? PROFILE_NO_PARENT : indices[before->parent];
    indices[i] = !is_root && parent == PROFILE_NONE
                     ? PROFILE_NONE
                     : *node_entry(&table, parent, subtraction->ranges[before->range]);
    if (indices[i] != PROFILE_NONE) subtract_node(subtraction, &later->nodes[indices[i]], before);
  }
}

static void drop_idle_nodes(struct profile *profile) {
  bool *is_kept = allocate(profile->node_count, sizeof *is_kept);
  for (size_t i = profile->node_count; i-- > 0;) {
    const struct profile_node *node = &profile->nodes[i];
    is_kept[i] |= node->count || node->self_ns || node->counted || node->launched;
    for (int kind = 0; kind < WORK_KIND_COUNT; kind++) is_kept[i] |= node->work[kind] != 0;
    if (node->parent != PROFILE_NO_PARENT) is_kept[node->parent] |= is_kept[i];
  }
  uint32_t *new_index = allocate(profile->node_count, sizeof *new_index), kept = 0;
  for (size_t i = 0; i < profile->node_count; i++) {
    if (!is_kept[i]) continue;
    struct profile_node node = profile->nodes[i];
    if (node.parent != PROFILE_NO_PARENT) node.parent = new_index[node.parent];
    profile->nodes[new_index[i] = kept++] = node;
  }
  profile->node_count = kept;
  profile_add_up_tree(profile);
}

static void drop_idle_ranges(struct profile *profile) {
  uint32_t *new_index = allocate(profile->range_count, sizeof *new_index), kept = 0;
  struct profile_frame *frames = profile->frames;
  for (size_t i = 0; i < profile->node_count; i++) new_index[profile->nodes[i].range] = true;
  for (size_t i = 0; i < profile->frame_count; i++)
    if (frames[i].range != PROFILE_NONE) new_index[frames[i].range] = true;
  for (size_t i = 0; i < profile->range_count; i++)
    if (profile->ranges[i].count || new_index[i])
      profile->ranges[new_index[i] = kept++] = profile->ranges[i];
  profile->range_count = kept;
  for (size_t i = 0; i < profile->node_count; i++)
    profile->nodes[i].range = new_index[profile->nodes[i].range];
  for (size_t i = 0; i < profile->frame_count; i++)
    if (frames[i].range != PROFILE_NONE) frames[i].range = new_index[frames[i].range];
}

static void subtract_kernels(struct profile_gpu *later, const struct profile_gpu *earlier) {
  struct index_entry *by_name = NULL;
  size_t kept = 0;
  for (uint32_t i = 0; i < earlier->kernel_count; i++)
    *index_in(&by_name, earlier->kernels[i].name, 0) = i;
  for (size_t i = 0; i < later->kernel_count; i++) {
    struct profile_kernel kernel = later->kernels[i];
    uint32_t index = *index_in(&by_name, kernel.name, 0);
    if (index != PROFILE_NONE) {
      subtract(&kernel.count, earlier->kernels[index].count);
      subtract(&kernel.timed_count, earlier->kernels[index].timed_count);
      subtract(&kernel.total_ns, earlier->kernels[index].total_ns);
      kernel.lacks_extremes = earlier->kernels[index].timed_count;
    }
    if (kernel.count) later->kernels[kept++] = kernel;
  }
  later->kernel_count = kept;
}

static void subtract_devices(struct profile *later, const struct profile *earlier) {
  subtract_work(later->work, earlier->work);
  subtract_kernels(&later->gpu, &earlier->gpu);
  subtract_device_work(&later->gpu.copies, earlier->gpu.copies);
  subtract(&later->gpu.late_ns, earlier->gpu.late_ns);
  subtract(&later->gpu.late_spans, earlier->gpu.late_spans);
  later->gpu.may_lag |= earlier->gpu.may_lag;
  subtract(&later->gpu.lost_records, earlier->gpu.lost_records);
  subtract(&later->gpu.unfinished_records, earlier->gpu.unfinished_records);
  subtract(&later->waits.count, earlier->waits.count);
  subtract(&later->waits.total_ns, earlier->waits.total_ns);
  subtract(&later->waits.skipped_in_capture, earlier->waits.skipped_in_capture);
  subtract(&later->waits.skipped_in_host_function, earlier->waits.skipped_in_host_function);
  subtract(&later->waits.skipped_for_framework, earlier->waits.skipped_for_framework);
}

static void describe_interval(struct profile *later, const struct profile *earlier) {
  later->interval = (struct profile_interval){true, earlier->duration_ns, later->duration_ns};
  later->duration_ns -= earlier->duration_ns;
  subtract(&later->times_blocked, earlier->times_blocked);
  subtract(&later->stalled_ns, earlier->stalled_ns);
  later->steps = (struct profile_steps){0};
  later->thread_count = 0;
}

/* As in a run's own profile: its length or, if it is more, the sum of its Self times. */
static uint64_t time_covered(const struct profile *profile) {
  uint64_t self_ns = 0;
  for (size_t i = 0; i < profile->node_count; i++) self_ns += profile->nodes[i].self_ns;
  return max_u64(self_ns, profile->duration_ns);
}

void subtract_profiles(struct named_profile *later, struct named_profile *earlier) {
  check_is_whole(earlier);
  check_is_whole(later);
  check_pair(later, earlier);
  struct subtraction subtraction = {.earlier = earlier, .later = later};
  struct profile *profile = &later->profile;
  describe_interval(profile, &earlier->profile);
  match_counters(&subtraction);
  subtract_amounts(&subtraction, &profile->counted, earlier->profile.counted);
  subtract_devices(profile, &earlier->profile);
  subtract_ranges(&subtraction);
  subtract_tree(&subtraction);
  drop_idle_nodes(profile);
  profile->overhead.run_ns = time_covered(profile);
  if (!subtract_functions(profile, &earlier->profile, subtraction.ranges))
    fail("%s and %s give the same samples different names, as when the program's file has changed "
         "between them; take two new profiles",
         earlier->name, later->name);
  drop_idle_ranges(profile);
}
