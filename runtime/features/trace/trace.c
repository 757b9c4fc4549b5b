#include "features/trace/trace.h"

#include <string.h>

#include "base/clock.h"
#include "config/options.h"
#include "config/run.h"
#include "features/trace/writer.h"
#include "record/control.h"
#include "record/observer.h"
#include "record/slow_path.h"
#include "record/tasks.h"

/* When a call ends under more open ranges than this, the call is marked as overlapping too, and the
 * rest of them are not visited. */
enum { MOST_RANGES_TO_MOVE_ASIDE = 16 };

extern HIDDEN struct observer trace_observer;

static atomic_bool lacks_device_work;
static bool (*_Atomic device_work_may_be_missing)(void);
static _Atomic uint64_t warned_until; /* the file's first tick, or the end of its last warning */

bool trace_is_on(void) { return trace_writer_exists(); }

/* A recorder's slot is its ring, made on first use. */
ALWAYS_INLINE void add(struct recorder *recorder, struct trace_event event) {
  trace_ring_add((struct trace_ring **)SLOT(trace_observer, PER_RECORDER, recorder), event);
}

/* A range's slot holds its token if it does not nest with the others of its thread. */
static uint64_t *overlap_mark(const struct open_range *range) {
  return SLOT(trace_observer, PER_RANGE, range);
}

ALWAYS_INLINE struct trace_event event_of_range(const struct recorder *recorder,
                                                const struct open_range *range, uint64_t end) {
  return (struct trace_event){.start = range->start,
                              .end = end,
                              .name = range->stats->label->text,
                              .track = (uint32_t)LOAD_RELAXED(recorder->thread->thread_id),
                              .kind = *overlap_mark(range) == range->token ? TRACE_OVERLAPPING_RANGE
                                                                           : TRACE_RANGE};
}

static struct trace_event event_of_span(const struct task *span, uint64_t duration) {
  return (struct trace_event){.start = span->running_since,
                              .end = span->running_since + duration,
                              .name = span->label->text,
                              .track = (uint32_t)this_run.pid,
                              .kind = TRACE_OVERLAPPING_RANGE};
}

static void joined(struct recorder *recorder, struct open_range *range, bool is_new) {
  (void)recorder;
  if (!is_new) *overlap_mark(range) = range->token;
}

/* A range that leaves while others above it are open does not nest with them, so one side must go
 * on a separate track. Calls stay on their thread's track, and markers move. */
static void leaving(struct recorder *recorder, struct open_range *range, uint64_t now) {
  (void)now;
  struct open_range *above = recorder->top;
  if (above == range || *overlap_mark(range) == range->token) return;
  for (int count = 0;
       range->kind != RANGE_MARKER && above != range && count < MOST_RANGES_TO_MOVE_ASIDE;
       count++, above = above->below)
    *overlap_mark(above) = above->token;
  if (above != range) *overlap_mark(range) = range->token;
}

static void closed(struct recorder *recorder, struct open_range *range, uint64_t end,
                   bool was_suspended) {
  if (was_suspended && end != range->suspended_at) *overlap_mark(range) = range->token;
  add(recorder, event_of_range(recorder, range, end));
}

static void span_ended(struct recorder *recorder, struct task *span) {
  if (span->epoch == recorder->epoch) add(recorder, event_of_span(span, span->elapsed));
}

static void thread_finished(struct recorder *recorder) {
  struct trace_event event = {.track = (uint32_t)LOAD_RELAXED(recorder->thread->thread_id),
                              .kind = TRACE_THREAD_NAME};
  memcpy(event.thread_name, recorder->thread->name, sizeof event.thread_name);
  add(recorder, event);
}

/* Nothing tells when the missing work ran, so the warning covers the whole file. */
static struct trace_event device_warning_until(uint64_t now) {
  uint64_t start = atomic_exchange(&warned_until, now);
  return (struct trace_event){.start = start,
                              .end = now,
                              .name = "some GPU work may be missing, so a gap may not be idle time",
                              .track = TRACK_OF_DEVICE_WARNING,
                              .kind = TRACE_RANGE};
}

static void cycle_began(uint64_t step, bool is_one_of_many) {
  uint64_t now = clock_now();
  warned_until = now;
  lacks_device_work = false;
  trace_writer_open((struct file_name){.pattern = options.trace,
                                       .step = step,
                                       .is_one_of_cycles = is_one_of_many},
                    now);
}

static void add_open_range(const struct open_range *range, uint64_t end, bool is_suspended,
                           void *recorder) {
  (void)is_suspended;
  trace_ring_add(trace_writer_own_ring(), event_of_range(recorder, range, end));
}

static void add_open_task(const struct task *task, uint64_t duration, void *unused) {
  (void)unused;
  if (task->kind == TASK_SPAN)
    trace_ring_add(trace_writer_own_ring(), event_of_span(task, duration));
}

/* Adds the open ranges to the trace as if they ended now, and closes the file. */
static void cycle_ended(void) {
  if (!trace_is_on()) return;
  struct pause pause;
  control_pause(&pause);
  FOR_EACH_RECORDER (recorder) control_wait_until_idle(&pause, recorder);
  uint64_t now = clock_now();
  FOR_EACH_RECORDER (recorder)
    if (recorder->epoch == control_epoch())
      recorder_visit_ranges(recorder, now, add_open_range, recorder);
  tasks_visit_open(now, add_open_task, NULL);
  if (lacks_device_work || (device_work_may_be_missing && device_work_may_be_missing()))
    trace_ring_add(trace_writer_own_ring(), device_warning_until(now));
  trace_writer_close(now);
  control_resume(&pause);
}

/* This may be inside a callback of CUPTI's, where no driver may be called. */
static void add_on_this_thread(struct trace_event event) {
  struct slow_path path = slow_path_attach(STACK_POSITION());
  if (path.recorder) add(path.recorder, event);
  slow_path_leave(path);
}

static void step_made(uint64_t step, uint64_t began_at) {
  if (trace_is_on() && control_is_recording())
    add_on_this_thread((struct trace_event){.start = began_at,
                                            .end = clock_now(),
                                            .number = step,
                                            .track = TRACK_OF_STEPS,
                                            .kind = TRACE_STEP});
}

void trace_memory(enum memory_kind kind, int64_t level) {
  if (!trace_is_on() || !control_is_recording()) return;
  uint64_t now = clock_now();
  add_on_this_thread((struct trace_event){.start = now,
                                          .end = now,
                                          .number = level > 0 ? (uint64_t)level : 0,
                                          .track = kind,
                                          .kind = TRACE_MEMORY});
}

void trace_library_call(const char *name, uint64_t start, uint64_t end) {
  struct slow_path path = slow_path_attach(STACK_POSITION());
  if (path.recorder)
    add(path.recorder,
        (struct trace_event){.start = start,
                             .end = end,
                             .name = name,
                             .track = (uint32_t)LOAD_RELAXED(path.recorder->thread->thread_id),
                             .kind = TRACE_RANGE});
  slow_path_leave(path);
}

void trace_device_work(const struct device_details *details, uint32_t device, uint32_t stream,
                       uint64_t start_ns, uint64_t end_ns) {
  uint32_t place = device << TRACK_STREAM_BITS | stream % (1u << TRACK_STREAM_BITS);
  struct trace_event event = {.start = start_ns,
                              .end = end_ns,
                              .details = device_details_keep(details),
                              .track = TRACK_OF_STREAMS + place % TRACK_OF_STREAMS,
                              .kind = TRACE_DETAILED_WORK};
  if (!event.details) {
    event.name = details->name;
    event.kind = TRACE_DEVICE_WORK;
  }
  add_on_this_thread(event);
}

/* The warning's first part is written at once, since the process may be killed. */
void trace_lacks_device_work(void) {
  if (trace_is_on() && first_time(&lacks_device_work))
    add_on_this_thread(device_warning_until(clock_now()));
}

void trace_check_device_work_with(bool (*may_be_missing)(void)) {
  device_work_may_be_missing = may_be_missing;
}

static bool is_wanted(void) { return options.trace.size && run_is_chosen(); }

static void start(void) {
  trace_writer_start();
  if (trace_is_on()) observer_watch_ranges(&trace_observer);
}

struct observer trace_observer = {
    .is_wanted = is_wanted,
    .slot_sizes = {[PER_RECORDER] = sizeof(struct trace_ring *), [PER_RANGE] = sizeof(uint64_t)},
    .start = start,
    .after_fork = start,
    .step_made = step_made,
    .cycle_began = cycle_began,
    .cycle_ended = cycle_ended,
    .cycle_reported = trace_writer_await,
    .thread_finished = thread_finished,
    .joined = joined,
    .leaving = leaving,
    .closed = closed,
    .span_ended = span_ended,
};
