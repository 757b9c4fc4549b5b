/* PROF_GPU=1: takes in what the devices did, and keeps the table of kernels. */
#include <time.h>

#include "base/standard_error.h"
#include "base/system.h"
#include "config/options.h"
#include "config/run.h"
#include "features/devices/cuda.h"
#include "features/devices/cuda_capture.h"
#include "features/devices/cuda_driver.h"
#include "features/devices/cuda_libraries.h"
#include "features/gpu_activity/kernel_names.h"
#include "features/gpu_activity/module.h"
#include "features/gpu_time/idle.h"
#include "features/gpu_time/launched.h"
#include "features/memory/memory.h"
#include "features/trace/trace.h"
#include "profile/figures.h"
#include "record/control.h"
#include "record/observer.h"
#include "record/slow_path.h"
#include "snapshot/snapshot.h"
#include "support/loader.h"
#include "support/own_threads.h"

enum { READING_ATTEMPTS = 5 };

struct kernel {
  const char *name, *short_name;
  _Atomic uint64_t count, timed_count, total_ns, min_ns, max_ns;
  struct launch_shape shape; /* of its longest launch */
  atomic_bool has_other_shapes;
  struct kernel *next;
};

static const struct activity_module *loaded, *_Atomic module; /* the second only while it works */
static atomic_bool is_stopped_by_fork, had_started_cuda_at_fork, is_interrupted;
static _Atomic uint64_t reset_at_ns, switched_at_ns; /* on the module's clock */
static struct kernel *_Atomic kernels;
static _Atomic uint64_t lost_records, unfinished_records;

static struct kernel *new_kernel(const char *name) {
  struct kernel *kernel = memory_permanent(sizeof *kernel);
  if (!kernel) return NULL;
  kernel->name = name;
  kernel->short_name = kernel_short_name(name);
  kernel->next = LOAD_RELAXED(kernels);
  STORE_RELEASE(kernels, kernel);
  return kernel;
}

static void add_kernel_time(struct kernel *kernel, uint64_t duration) {
  bool is_first = atomic_fetch_add(&kernel->timed_count, 1) == 0;
  atomic_fetch_add(&kernel->total_ns, duration);
  if (is_first || duration < LOAD_RELAXED(kernel->min_ns)) STORE_RELAXED(kernel->min_ns, duration);
  if (is_first || duration > LOAD_RELAXED(kernel->max_ns)) STORE_RELAXED(kernel->max_ns, duration);
}

static void count_launch(struct kernel *kernel, const struct launch_shape *shape,
                         uint64_t duration) {
  bool is_first = atomic_fetch_add(&kernel->count, 1) == 0;
  kernel->has_other_shapes =
      !is_first && (kernel->has_other_shapes || !launch_shapes_are_equal(&kernel->shape, shape));
  if (is_first || duration > LOAD_RELAXED(kernel->max_ns)) kernel->shape = *shape;
}

static uint64_t monotonic_ns(void) { return system_time_ns(CLOCK_MONOTONIC); }
static uint64_t ns_since_start(void) { return clock_ns_since_start(clock_rate(), clock_now()); }

/* Turns the times of a record into those of another clock. One offset between the two, which is 0
 * until it has been measured, serves the whole run, so that a stream's work stays in order. */
static struct interval on_clock(const struct device_activity *activity, uint64_t (*now_ns)(void),
                                int64_t *offset) {
  /* A stall between the two readings can only raise the offset, so the least of a few is taken. */
  for (int attempt = *offset ? READING_ATTEMPTS : 0; attempt < READING_ATTEMPTS; attempt++) {
    uint64_t own_ns = now_ns();
    int64_t seen = (int64_t)(loaded->now_ns() - own_ns) | 1;
    if (!attempt || seen < *offset) *offset = seen;
  }
  int64_t start = (int64_t)activity->start_ns - *offset, end = (int64_t)activity->end_ns - *offset;
  return (struct interval){start > 0 ? (uint64_t)start : 0, end > 0 ? (uint64_t)end : 0};
}

static void add_to_trace(const struct device_activity *activity, const struct device_work *work) {
  static int64_t offset;
  struct interval times = on_clock(activity, ns_since_start, &offset);
  struct device_details details = {work->name, device_spans_label(activity->origin.spans),
                                   activity->shape, work->bytes};
  trace_device_work(&details, activity->device, activity->stream, times.start, times.end);
}

static void add(const struct device_activity *activity) {
  static int64_t offset;
  const struct work_origin *origin = &activity->origin.work;
  struct kernel *kernel = activity->kernel;
  bool is_timed = activity->start_ns && activity->end_ns >= activity->start_ns;
  if (is_timed) idle_add_work(on_clock(activity, monotonic_ns, &offset));
  if (!work_is_recorded(origin)) return;

  struct device_work work = {.name = kernel ? kernel->short_name : activity->transfer,
                             .count = 1,
                             .total_ns = is_timed ? activity->end_ns - activity->start_ns : 0,
                             .bytes = activity->copied_bytes + activity->filled_bytes};
  if (work.name) launched_add(activity->origin.of_node, &work);
  if (activity->transfer) launched_add_copy_of_run(&work);
  if (activity->copied_bytes) work_add(origin, WORK_COPIED, activity->copied_bytes);
  if (kernel) {
    work_add(origin, WORK_KERNELS, 1);
    count_launch(kernel, &activity->shape, work.total_ns);
  }
  if (!is_timed) {
    atomic_fetch_add(&unfinished_records, 1);
    trace_lacks_device_work();
    return;
  }
  work_add_busy_time(origin, activity->device, activity->start_ns, activity->end_ns);
  device_spans_add(activity->origin.spans, (struct interval){activity->start_ns, activity->end_ns});
  if (kernel) add_kernel_time(kernel, work.total_ns);
  if (work.name && module && trace_is_on()) add_to_trace(activity, &work);
}

static struct launch_origin origin_here(void) {
  return (struct launch_origin){work_origin_here(), device_spans_origin_here(),
                                launched_list_here()};
}

static void lost(uint64_t records) {
  static atomic_bool warned;
  atomic_fetch_add(&lost_records, records);
  trace_lacks_device_work();
  if (first_time(&warned))
    warn("CUPTI dropped records, so the GPU figures are too low; profile a shorter run, or call "
         "prof_print now and then to collect them");
}

static void interrupted(const char *cause) {
  cuda_libraries_set_traced(false);
  trace_lacks_device_work();
  if (first_time(&is_interrupted)) warn("the GPU figures are too low, since %s", cause);
}

static bool may_lag(void) { return module && (is_interrupted || module->awaits_records()); }

/* With no call to go by, the work's own time decides whether it was recorded. */
static struct work_origin origin_outside(uint64_t start_ns) {
  if (!start_ns) start_ns = UINT64_MAX;
  bool was_recording = control_is_recording() == (start_ns >= switched_at_ns);
  return work_origin_outside(was_recording && start_ns >= reset_at_ns);
}

static void recording_switched(void) {
  static atomic_bool is_off;
  bool is_off_now = !control_is_recording();
  if (loaded && (atomic_exchange(&is_off, is_off_now) != is_off_now || !switched_at_ns))
    switched_at_ns = loaded->now_ns();
}

static void memory_changed(int64_t bytes) { memory_change_level(MEMORY_DEVICE, bytes); }

static bool is_wanted(void) { return options.gpu == SWITCH_ON && run_is_chosen(); }

static void restart(void);

static void start_module(void *unused) {
  (void)unused;
  static const struct activity_host host = {.origin_here = origin_here,
                                            .call_begins = cuda_call_begins,
                                            .call_ended = cuda_call_ended,
                                            .memory_changed = memory_changed,
                                            .capture_begins = capture_begins,
                                            .capture_ended = capture_ended,
                                            .is_capturing = capture_is_known,
                                            .new_kernel = new_kernel,
                                            .add = add,
                                            .lost = lost,
                                            .origin_outside = origin_outside,
                                            .interrupted = interrupted,
                                            .restart = restart};
  const char *failure = loaded->start(&host);
  if (failure) {
    warn("PROF_GPU=1 has no effect, since %s", failure);
    return;
  }
  cuda_libraries_set_traced(true);
  module = loaded;
  is_stopped_by_fork = false;
  memory_track(MEMORY_DEVICE);
  device_spans_start();
  idle_start(loaded->awaits_records);
  trace_check_device_work_with(may_lag);
}

static void start_here(void) { start_module(NULL); }
static void start_aside(void) { loader_run_aside(start_module, NULL); }

/* CUPTI starts a thread as it subscribes. */
static void start(void) {
  loaded = loader_module_table("prof_activity", "PROF_GPU=1");
  if (loaded) own_threads_adopt(start_here);
}

static void restart(void) { own_threads_adopt(start_aside); }

static void before_fork(void) {
  if (module && cuda_is_initialised()) had_started_cuda_at_fork = true;
}

static void after_fork(void) {
  if (!module) return;
  module->stop_in_child(!had_started_cuda_at_fork);
  module = NULL;
  idle_stop();
  is_stopped_by_fork = true;
}

static void flush(bool is_for_report) {
  if (!module) return;
  struct slow_path path = slow_path_enter(STACK_POSITION(), true);
  slow_path_leave(path);
  if (path.recorder && cuda_may_be_called(path.recorder->thread)) module->flush(is_for_report);
}

static struct profile_kernel describe_kernel(const struct kernel *kernel) {
  return (struct profile_kernel){.name = kernel->name,
                                 .count = LOAD_RELAXED(kernel->count),
                                 .timed_count = LOAD_RELAXED(kernel->timed_count),
                                 .total_ns = LOAD_RELAXED(kernel->total_ns),
                                 .min_ns = LOAD_RELAXED(kernel->min_ns),
                                 .max_ns = LOAD_RELAXED(kernel->max_ns),
                                 .short_name = kernel->short_name,
                                 .shape = kernel->shape,
                                 .has_other_shapes = kernel->has_other_shapes};
}

static void collect(struct snapshot *snapshot) {
  struct profile *profile = snapshot->profile;
  struct profile_gpu *gpu = &profile->gpu;
  gpu->is_stopped_by_fork = is_stopped_by_fork;
  if (is_stopped_by_fork)
    profile->measures[FIGURE_ALLOCATED] = profile->tracks_memory[MEMORY_DEVICE] =
        profile->work[WORK_ALLOCATED];
  if (!module) return;
  gpu->is_traced = true;
  FOR_EACH_FIGURE (id) profile->measures[id] |= !!(figures[id].flags & (FROM_GPU | IN_GPU_TABLE));
  gpu->lost_records = LOAD_RELAXED(lost_records);
  gpu->unfinished_records = LOAD_RELAXED(unfinished_records);
  gpu->is_interrupted = is_interrupted;
  gpu->may_lag |= profile->moment == PROFILE_AT_SIGNAL || may_lag();

  const struct kernel *first = LOAD_ACQUIRE(kernels);
  size_t most = 0;
  for (const struct kernel *kernel = first; kernel; kernel = kernel->next) most++;
  if (!(gpu->kernels = snapshot_allocate(snapshot, most, sizeof *gpu->kernels))) return;
  for (const struct kernel *kernel = first; kernel; kernel = kernel->next)
    if (LOAD_RELAXED(kernel->count)) gpu->kernels[gpu->kernel_count++] = describe_kernel(kernel);
}

static void reset(void) {
  for (struct kernel *kernel = LOAD_ACQUIRE(kernels); kernel; kernel = kernel->next) {
    STORE_RELAXED(kernel->count, 0);
    STORE_RELAXED(kernel->timed_count, 0);
    STORE_RELAXED(kernel->total_ns, 0);
  }
  STORE_RELAXED(lost_records, 0);
  STORE_RELAXED(unfinished_records, 0);
  if (loaded) reset_at_ns = loaded->now_ns();
}

struct observer gpu_activity_observer = {.is_wanted = is_wanted,
                                         .start = start,
                                         .recording_switched = recording_switched,
                                         .reset = reset,
                                         .before_fork = before_fork,
                                         .after_fork = after_fork,
                                         .flush = flush,
                                         .collect = collect};
