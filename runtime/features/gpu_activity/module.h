/* What the runtime and the module's table "prof_activity" offer each other, for PROF_GPU=1. */
#ifndef PROF_GPU_ACTIVITY_MODULE_H
#define PROF_GPU_ACTIVITY_MODULE_H

#include "features/gpu_time/cuda_calls.h"
#include "features/gpu_time/device_spans.h"
#include "features/work/work.h"

/* Where a kernel, copy or fill was asked for. It stays valid for good. */
struct launch_origin {
  struct work_origin work;
  struct span_origin spans;
  struct launched_list *of_node;
};

/* One kernel, copy or fill that a device has done. */
struct device_activity {
  struct launch_origin origin;
  struct kernel *kernel; /* NULL unless it is one */
  struct launch_shape shape;
  const char *transfer; /* unless it is a kernel: a lasting name for the kind of copy or fill */
  uint64_t copied_bytes, filled_bytes;
  uint32_t device, stream;
  uint64_t start_ns, end_ns; /* 0 where not known */
};

struct activity_host {
  /* On the thread that calls CUDA. */
  struct launch_origin (*origin_here)(void);
  struct call_start (*call_begins)(void);
  void (*call_ended)(struct call_start start, enum work_kind kind, const char *name);
  void (*memory_changed)(int64_t bytes);
  void (*capture_begins)(uint64_t stream);
  void (*capture_ended)(uint64_t stream);
  bool (*is_capturing)(void);

  /* One thread at a time. `name` must last; NULL means no memory. */
  struct kernel *(*new_kernel)(const char *name);
  void (*add)(const struct device_activity *activity);
  void (*lost)(uint64_t records);
  /* For work that no call announced, and that started at this time, or 0 if that is not known. */
  struct work_origin (*origin_outside)(uint64_t start_ns);

  /* On any thread: from now on, records may go missing. `cause` goes into a warning. */
  void (*interrupted)(const char *cause);
  /* In a forked child that begins to use the device. It calls `start` again. */
  void (*restart)(void);
};

struct activity_module {
  /* Returns NULL, or the cause and the remedy of a failure. */
  const char *(*start)(const struct activity_host *host);
  /* Delivers what records it can without harm. For a report, it delivers those of all the work
   * asked for so far, and what is still running after a moment has no times. The module itself
   * delivers the rest at exit. */
  void (*flush)(bool is_for_report);
  /* Whether some work may have had no record yet. Safe in signal handlers. */
  bool (*awaits_records)(void);
  /* In a fork handler. A child can use the device only if its parent had not begun to. */
  void (*stop_in_child)(bool may_restart);
  /* On the clock of the records. */
  uint64_t (*now_ns)(void);
};

#endif
