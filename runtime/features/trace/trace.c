#include "features/trace/trace.h"

#include "base/clock.h"
#include "config/options.h"
#include "config/run.h"
#include "features/trace/events.h"
#include "features/trace/writer.h"
#include "process/cycle.h"
#include "record/control.h"
#include "record/slow_path.h"
#include "record/tasks.h"
#include "record/threads.h"

void trace_start(void) {
  if (options.trace.size && run_is_chosen()) trace_writer_start();
}

bool trace_is_on(void) { return trace_writer_exists(); }

void trace_begin(void) {
  if (trace_is_on()) trace_writer_open(cycle_file_name(options.trace), clock_now());
}

/* As in a snapshot, no walk trusts its length. */
static void add_open_ranges(const struct recorder *recorder, uint64_t now) {
  struct trace_ring *ring = trace_writer_own_ring();
  uint64_t left = recorder->next_token - recorder->first_token;
  for (const struct open_range *range = recorder->top; range->below && left--; range = range->below)
    trace_ring_add(ring, trace_event_of_range(recorder, range, now));
  const struct suspended_queue *queues[] = {&recorder->suspended.on_thread_stack,
                                            &recorder->suspended.on_other_stacks};
  for (size_t i = 0; i < LENGTH_OF(queues); i++) {
    left = queues[i]->count;
    for (const struct open_range *range = queues[i]->oldest; range && left--; range = range->above)
      trace_ring_add(ring, trace_event_of_range(recorder, range, range->suspended_at));
  }
}

static void add_open_span(struct open_task task, void *now) {
  if (task.uncounted_total)
    trace_ring_add(
        trace_writer_own_ring(),
        trace_event_of_span(task.label, *(uint64_t *)now - task.duration, task.duration));
}

void trace_end(void) {
  if (!trace_is_on()) return;
  struct pause pause;
  control_pause(&pause);
  for (uint32_t index = 0; index < threads_recorder_count(); index++)
    if (threads_recorder_at(index)) control_wait_until_idle(&pause, threads_recorder_at(index));
  uint64_t now = clock_now();
  for (uint32_t index = 0; index < threads_recorder_count(); index++) {
    const struct recorder *recorder = threads_recorder_at(index);
    if (recorder && recorder->epoch == control_epoch()) add_open_ranges(recorder, now);
  }
  tasks_visit_open(now, add_open_span, &now);
  trace_writer_close(now);
  control_resume(&pause);
}

void trace_await_file(void) {
  if (trace_is_on()) trace_writer_await();
}

/* This may be inside a callback of CUPTI's, where no driver may be called. */
static void add_on_this_thread(struct trace_event event) {
  struct boundary boundary = boundary_attach(STACK_POSITION());
  if (boundary.recorder && boundary.recorder->trace)
    trace_ring_add(boundary.recorder->trace, event);
  boundary_close(boundary);
}

void trace_step(uint64_t step, uint64_t began_at) {
  if (trace_is_on())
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

void trace_device_work(const char *name, uint32_t device, uint32_t stream, uint64_t start_ns,
                       uint64_t end_ns) {
  uint32_t place = device << TRACK_STREAM_BITS | stream % (1u << TRACK_STREAM_BITS);
  add_on_this_thread((struct trace_event){.start = start_ns,
                                          .end = end_ns,
                                          .name = name,
                                          .track = TRACK_OF_STREAMS + place % TRACK_OF_STREAMS,
                                          .kind = TRACE_DEVICE_WORK});
}
