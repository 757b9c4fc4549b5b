/* The functions of <prof/prof.h>. */
#include "prof/prof.h"

#include <errno.h>

#include "base/standard_error.h"
#include "features/counters/counters.h"
#include "features/devices/devices.h"
#include "features/memory/memory.h"
#include "features/tags/tags.h"
#include "process/lifecycle.h"
#include "process/publish.h"
#include "process/schedule.h"
#include "record/control.h"
#include "record/entry_points.h"
#include "record/observer.h"
#include "record/tasks.h"

static bool is_usable(const char *label, const char *function) {
  static atomic_bool warned;
  lifecycle_start();
  if (!label && first_time(&warned))
    warn("%s was given a null label, and is ignored; pass a string", function);
  return label;
}

static void switch_recording(bool is_on) {
  lifecycle_start();
  control_switch(SWITCH_BY_PROGRAM, is_on);
  int saved_errno = errno;
  NOTIFY(recording_switched);
  errno = saved_errno;
}

EXPORTED void prof_enable(void) { switch_recording(true); }
EXPORTED void prof_disable(void) { switch_recording(false); }
EXPORTED void prof_reset(void) { control_reset(); }

EXPORTED void prof_step(void) {
  lifecycle_start();
  schedule_step();
}

EXPORTED void prof_set_cycle_callback(prof_cycle_callback callback, void *context) {
  lifecycle_start();
  schedule_set_callback(callback, context);
}

static void mark(const char *text, uint32_t flags, uint32_t call_address) {
  bool is_recorded = !flags && control_is_recording();
  struct prof_abi_site site = label_as_site(label_for_text(text, NULL, 0, is_recorded), flags);
  second_tier.marker(&site, call_address);
}

EXPORTED void prof_begin(const char *label) {
  if (is_usable(label, "prof_begin")) mark(label, 0, CALL_ADDRESS());
}

EXPORTED void prof_end(const char *label) {
  if (is_usable(label, "prof_end")) mark(label, PROF_ABI_SITE_MARKER_END, 0);
}

static NEVER_INLINE void start_and_count(const char *name, int64_t amount) {
  static atomic_bool warned;
  lifecycle_start();
  if (!name && first_time(&warned))
    warn("prof_count was given a null name, and is ignored; pass a string");
  if (name && control_is_recording()) counters_add(name, amount);
}

EXPORTED void prof_count(const char *name, int64_t amount) {
  if (UNLIKELY(!control_is_recording())) return;
  if (LIKELY(name && this_thread))
    counters_add(name, amount);
  else
    start_and_count(name, amount);
}

EXPORTED void prof_tag(const char *format, ...) {
  lifecycle_start();
  if (!control_is_recording()) return;
  va_list arguments;
  va_start(arguments, format);
  tags_set(format, arguments);
  va_end(arguments);
}

EXPORTED prof_span prof_span_begin(const char *label) {
  if (!is_usable(label, "prof_span_begin") || !control_gate_is_open()) return 0;
  return tasks_begin(label_for_text(label, NULL, 0, true), TASK_SPAN, 0);
}

EXPORTED void prof_span_end(prof_span span) { tasks_end(span); }

EXPORTED uint64_t prof_detail_scope_begin(const char *label, const char *file, int line,
                                          const void *frame_pointer) {
  if (!is_usable(label, "PROF_SCOPE") || !control_gate_is_open()) return 0;
  struct prof_abi_site site = label_as_site(label_for_text(label, file, (uint32_t)line, true), 0);
  /* The return address, by which the plugin knows a frame, lies just above the frame pointer. */
  return second_tier.begin(&site, (uintptr_t)frame_pointer + sizeof(void *), CALL_ADDRESS());
}

EXPORTED void prof_detail_scope_end(const uint64_t *token) {
  if (*token) prof_abi_end(*token);
}

static void change_memory(enum prof_memory memory, size_t bytes, int sign) {
  static atomic_bool warned;
  lifecycle_start();
  if ((memory == PROF_MEMORY_HOST || memory == PROF_MEMORY_DEVICE) && bytes <= INT64_MAX)
    memory_change_level(memory == PROF_MEMORY_HOST ? MEMORY_HOST : MEMORY_DEVICE,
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

EXPORTED int prof_save(const char *path) { return prof_save_label(path, NULL); }

EXPORTED int prof_save_label(const char *path, const char *label) {
  lifecycle_start();
  int saved_errno = errno, error = publish_to_file(path, label);
  errno = saved_errno;
  return error;
}

EXPORTED void prof_set_sync(prof_sync_callback callback, void *context) {
  lifecycle_start();
  int saved_errno = errno;
  devices_set_callback(callback, context);
  errno = saved_errno;
}
