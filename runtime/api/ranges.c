/* The functions of <prof/prof.h>. */
#include "prof/prof.h"

#include <errno.h>

#include "base/standard_error.h"
#include "features/devices/devices.h"
#include "features/memory/memory.h"
#include "process/lifecycle.h"
#include "process/publish.h"
#include "process/schedule.h"
#include "record/calls.h"
#include "record/control.h"
#include "record/markers.h"
#include "record/slow_path.h"
#include "record/tasks.h"

static bool is_usable(const char *label, const char *function) {
  static atomic_bool warned;
  lifecycle_start();
  if (!label && first_time(&warned))
    warn("%s was given a null label, and is ignored; pass a string", function);
  return label;
}

static struct label *recorded_label(const char *text, const char *file, uint32_t line) {
  struct label *label = label_for_text(text, file, line);
  return label ? label : label_for_excess();
}

static void switch_recording(bool is_on) {
  lifecycle_start();
  control_switch(SWITCH_BY_PROGRAM, is_on);
  boundary_switch_gpu_profiler();
}

EXPORTED void prof_enable(void) { switch_recording(true); }
EXPORTED void prof_disable(void) { switch_recording(false); }
EXPORTED void prof_reset(void) { lifecycle_reset(); }

EXPORTED void prof_step(void) {
  lifecycle_start();
  schedule_step();
}

EXPORTED void prof_set_cycle_callback(prof_cycle_callback callback, void *context) {
  lifecycle_start();
  schedule_set_callback(callback, context);
}

EXPORTED void prof_begin(const char *label) {
  if (is_usable(label, "prof_begin")) markers_begin_text(label);
}

EXPORTED void prof_end(const char *label) {
  if (is_usable(label, "prof_end")) markers_end_text(label);
}

EXPORTED prof_span prof_span_begin(const char *label) {
  if (!is_usable(label, "prof_span_begin") || !control_gate_is_open()) return 0;
  return tasks_begin(recorded_label(label, NULL, 0), TASK_SPAN, 0);
}

EXPORTED void prof_span_end(prof_span span) { tasks_end(span); }

EXPORTED uint64_t prof_detail_scope_begin(const char *label, const char *file, int line,
                                          const void *frame_pointer) {
  if (!is_usable(label, "PROF_SCOPE") || !control_gate_is_open()) return 0;
  /* The return address, by which the plugin knows a frame, lies just above the frame pointer. */
  struct opening opening = {.kind = RANGE_CALL,
                            .frame = (uintptr_t)frame_pointer + sizeof(void *),
                            .call_address = CALL_ADDRESS()};
  return calls_begin(recorded_label(label, file, (uint32_t)line), opening, STACK_POSITION());
}

EXPORTED void prof_detail_scope_end(const uint64_t *token) {
  if (*token) prof_abi_end(*token);
}

static void change_memory(enum prof_memory memory, size_t bytes, int sign) {
  static atomic_bool warned;
  lifecycle_start();
  if ((memory == PROF_MEMORY_HOST || memory == PROF_MEMORY_DEVICE) && bytes <= INT64_MAX)
    peaks_change_level(memory == PROF_MEMORY_HOST ? MEMORY_HOST : MEMORY_DEVICE,
                       sign * (int64_t)bytes);
  else if (first_time(&warned))
    warn("prof_allocated or prof_freed was given memory %d and %lu bytes, and is ignored; pass "
         "PROF_MEMORY_HOST or PROF_MEMORY_DEVICE, and a size that is not negative",
         (int)memory, bytes);
}

EXPORTED void prof_allocated(enum prof_memory memory, size_t bytes) {
  change_memory(memory, bytes, 1);
}

EXPORTED void prof_freed(enum prof_memory memory, size_t bytes) {
  change_memory(memory, bytes, -1);
}

EXPORTED void prof_print(FILE *out, const char *label, size_t iterations) {
  lifecycle_start();
  int saved_errno = errno;
  publish_to_stream(out ? out : stderr, label, iterations);
  errno = saved_errno;
}

EXPORTED int prof_save(const char *path) {
  lifecycle_start();
  int saved_errno = errno, error = publish_to_file(path);
  errno = saved_errno;
  return error;
}

EXPORTED void prof_set_sync(prof_sync_callback callback, void *context) {
  lifecycle_start();
  int saved_errno = errno;
  sync_set_callback(callback, context);
  errno = saved_errno;
}
