/* The functions of <prof/prof.h>. */
#include "prof/prof.h"

#include <errno.h>

#include "gpu/sync.h"
#include "process/lifecycle.h"
#include "process/publish.h"
#include "process/standard_error.h"
#include "record/calls.h"
#include "record/control.h"
#include "record/markers.h"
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

EXPORTED void prof_enable(void) { control_switch(SWITCH_BY_PROGRAM, true); }
EXPORTED void prof_disable(void) { control_switch(SWITCH_BY_PROGRAM, false); }
EXPORTED void prof_reset(void) { control_reset(); }

EXPORTED void prof_begin(const char *label) {
  if (is_usable(label, "prof_begin")) markers_begin_text(label);
}

EXPORTED void prof_end(const char *label) {
  if (is_usable(label, "prof_end")) markers_end_text(label);
}

EXPORTED prof_span prof_span_begin(const char *label) {
  if (!is_usable(label, "prof_span_begin") || !control_is_recording()) return 0;
  return tasks_begin(recorded_label(label, NULL, 0), TASK_SPAN, 0);
}

EXPORTED void prof_span_end(prof_span span) { tasks_end(span); }

EXPORTED uint64_t prof_detail_scope_begin(const char *label, const char *file, int line,
                                          const void *frame_pointer) {
  if (!is_usable(label, "PROF_SCOPE") || !control_is_recording()) return 0;
  /* The return address, by which the plugin knows a frame, lies just above the frame pointer. */
  struct opening opening = {.kind = RANGE_CALL,
                            .frame = (uintptr_t)frame_pointer + sizeof(void *),
                            .call_address = CALL_ADDRESS()};
  return calls_begin(recorded_label(label, file, (uint32_t)line), opening, STACK_POSITION());
}

EXPORTED void prof_detail_scope_end(const uint64_t *token) {
  if (*token) prof_abi_end(*token);
}

EXPORTED void prof_print(FILE *out, const char *label, size_t iterations) {
  lifecycle_start();
  int saved_errno = errno;
  publish_to_stream(out ? out : stderr, label, iterations);
  errno = saved_errno;
}

EXPORTED void prof_set_sync(prof_sync_callback callback, void *context) {
  lifecycle_start();
  int saved_errno = errno;
  sync_set_callback(callback, context);
  errno = saved_errno;
}
