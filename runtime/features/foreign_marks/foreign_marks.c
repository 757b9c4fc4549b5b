/* The runtime's side of support/foreign_marks.h. */
#include "support/foreign_marks.h"

#include <errno.h>

#include "base/standard_error.h"
#include "config/options.h"
#include "features/counters/counters.h"
#include "features/foreign_marks/nesting.h"
#include "features/memory/memory.h"
#include "record/control.h"
#include "record/observer.h"
#include "record/tasks.h"
#include "snapshot/snapshot.h"
#include "support/loader.h"
#include "support/thread_names.h"

static atomic_bool sees_heap;

static uint32_t flags_for(bool waits) {
  return waits || options.sync != SYNC_UNSET ? 0 : PROF_ABI_SITE_NOSYNC;
}

static struct label *label(const char *text) { return label_for_text(text, NULL, 0, true); }

static const char *keep(const char *text) {
  static struct limit limit = {
      .most = 250000, "domains and registered strings", "keep changing values out of them"};
  static _Atomic uint32_t made;
  const struct label *kept = label_intern(text, NULL, 0, &made, &limit);
  return (kept ? kept : other_label)->text;
}

static int push(const void *key, struct label *label, bool waits) {
  return nesting_push(key, label, flags_for(waits));
}

static uint64_t start_span(struct label *label) {
  return tasks_begin(label, TASK_SPAN, flags_for(false));
}

static void count(const char *name, int64_t amount) {
  if (control_is_recording()) counters_add(name, amount);
}

static void memory_changed(bool is_on_device, int64_t bytes) {
  if (is_on_device ? options.gpu != SWITCH_ON : !LOAD_RELAXED(sees_heap))
    memory_change_level(is_on_device ? MEMORY_DEVICE : MEMORY_HOST, bytes);
}

/* On a thread of the runtime's own, or in a hook, such as a wait for the device. */
static bool is_inside_runtime(void) {
  return this_thread && (LOAD_RELAXED(this_thread->claim) || this_thread->hook_position);
}

static bool heap_changed(int64_t bytes, bool is_allocation) {
  if (is_allocation && is_inside_runtime()) return false;
  if (!LOAD_RELAXED(sees_heap)) STORE_RELAXED(sees_heap, true);
  int saved_errno = errno;
  if (is_allocation)
    memory_add_heap_block((uint64_t)bytes);
  else
    memory_change_level(MEMORY_HOST, bytes);
  errno = saved_errno;
  return true;
}

static void warn_plainly(const char *message) { warn("%s", message); }

static void start(void) {
  static const struct foreign_marks marks = {
      label, keep,           push,         nesting_pop, start_span, tasks_end, thread_names_give,
      count, memory_changed, heap_changed, warn_plainly};
  if (loader_preload) loader_preload->marks = &marks;
}

static void collect(struct snapshot *snapshot) {
  snapshot->profile->measures[FIGURE_HOST_ALLOCATIONS] = sees_heap;
}

struct observer foreign_marks_observer = {.start = start, .collect = collect};
