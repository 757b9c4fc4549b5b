/* A task changes only while its thread holds a claim, so a pause sees each one whole. */
#include "record/tasks.h"

#include "base/clock.h"
#include "features/nvtx/nvtx.h"
#include "features/trace/events.h"
#include "process/schedule.h"
#include "record/calls.h"
#include "record/claim.h"
#include "record/limits.h"
#include "record/slow_path.h"

enum { TASKS_PER_BLOCK = 256 };

/* A handle, and the head of the free list, are a slot's number (from 1) under a count of reuses. */
#define REUSE (UINT64_C(1) << 32)

/* The epoch of a task that is followed only because its end is a step. */
#define NEVER_RECORDED UINT64_MAX

struct task {
  _Atomic uint64_t handle; /* 0 while the slot is free */
  _Atomic uint32_t next_free;
  _Atomic uint32_t flags;
  atomic_bool is_running;
  enum task_kind kind;
  uint64_t last_handle;
  struct label *label;
  uint64_t epoch;
  uint64_t elapsed, running_since;
  uint64_t stretch_token;
  uint64_t nvtx_id; /* a span's */
};

static struct task *_Atomic blocks[MAX_OPEN_TASKS / TASKS_PER_BLOCK + 1] LARGE_DATA;
static _Atomic uint32_t slots_made;
static _Atomic uint64_t free_list;

static struct task *task_in_slot(uint32_t number) {
  if (!number || number > MAX_OPEN_TASKS) return NULL;
  struct task *block = LOAD_ACQUIRE(blocks[number / TASKS_PER_BLOCK]);
  return block ? &block[number % TASKS_PER_BLOCK] : NULL;
}

static struct task *open_task(uint64_t handle) {
  struct task *task = task_in_slot((uint32_t)handle);
  return task && LOAD_ACQUIRE(task->handle) == handle ? task : NULL;
}

static struct task *new_slot(void) {
  uint32_t made = LOAD_RELAXED(slots_made);
  do {
    if (made == MAX_OPEN_TASKS) {
      limit_reached(LIMIT_OPEN_TASKS);
      return NULL;
    }
    struct task *_Atomic *block = &blocks[(made + 1) / TASKS_PER_BLOCK];
    if (LOAD_ACQUIRE(*block)) continue;
    struct task *none = NULL, *fresh = memory_permanent(TASKS_PER_BLOCK * sizeof *fresh);
    if (!fresh) {
      limit_reached(LIMIT_MEMORY);
      return NULL;
    }
    atomic_compare_exchange_strong(block, &none, fresh);
  } while (!atomic_compare_exchange_weak(&slots_made, &made, made + 1));
  struct task *task = task_in_slot(made + 1);
  task->last_handle = made + 1;
  return task;
}

static uint64_t with_first_slot(uint64_t list, uint32_t number) {
  return (list + REUSE) / REUSE * REUSE | number;
}

static struct task *take_slot(void) {
  uint64_t list = LOAD_ACQUIRE(free_list);
  for (struct task *task; (task = task_in_slot((uint32_t)list));)
    if (atomic_compare_exchange_weak(&free_list, &list,
                                     with_first_slot(list, LOAD_RELAXED(task->next_free))))
      return task;
  return new_slot();
}

static void free_slot(struct task *task) {
  uint64_t list = LOAD_RELAXED(free_list);
  do {
    STORE_RELAXED(task->next_free, (uint32_t)list);
  } while (!atomic_compare_exchange_weak(&free_list, &list,
                                         with_first_slot(list, (uint32_t)task->last_handle)));
}

/* A running coroutine is the thread's innermost range; a span never is. */
static void start_running(struct recorder *recorder, struct task *task, bool is_first_time) {
  STORE_RELAXED(task->is_running, true);
  task->running_since = clock_now();
  if (task->kind == TASK_SPAN) return;
  struct opening opening = {.kind = RANGE_STRETCH,
                            .token_flags = TOKEN_NOSYNC,
                            .frame = recorder->top->frame,
                            .is_recursive = true};
  task->stretch_token = stack_open(recorder, task->label, opening);
  task->running_since = recorder->last_event;
  if (is_first_time && task->stretch_token != TOKEN_EXCESS) recorder->top->node->count++;
}

static uint64_t time_running(const struct task *task, uint64_t now) {
  return LOAD_RELAXED(task->is_running) && now > task->running_since ? now - task->running_since
                                                                     : 0;
}

/* Returns the token of a stretch that is open on another thread, or 0. */
static uint64_t stop_running(struct recorder *recorder, struct task *task) {
  if (!LOAD_RELAXED(task->is_running)) return 0;
  uint64_t now = max_u64(clock_now(), recorder->last_event);
  task->elapsed += time_running(task, now);
  STORE_RELAXED(task->is_running, false);
  if (task->kind == TASK_SPAN) return 0;
  calls_end(recorder, task->stretch_token, now);
  const struct recorder *owner = threads_recorder_of_token(task->stretch_token);
  return owner && owner != recorder ? task->stretch_token : 0;
}

static void record_begin(struct recorder *recorder, struct task *task) {
  struct label_stats *stats = tree_stats(&recorder->tree, task->label);
  tally_count(&stats->tally);
  task->label = stats->label;
  task->epoch = recorder->epoch;
  task->elapsed = 0;
  if (nvtx && task->kind == TASK_SPAN) task->nvtx_id = nvtx->begin(task->label->text);
  start_running(recorder, task, true);
}

static void record_end(struct recorder *recorder, const struct task *task) {
  struct tally *tally = &tree_stats(&recorder->tree, task->label)->tally;
  tally_add_duration(tally, task->elapsed, clock_now());
  if (task->kind != TASK_SPAN) return;
  tally->total += task->elapsed;
  if (recorder->trace)
    trace_ring_add(recorder->trace,
                   trace_event_of_span(task->label, task->running_since, task->elapsed));
}

uint64_t tasks_begin(struct label *label, enum task_kind kind, uint32_t site_flags) {
  bool is_recorded = control_is_recording();
  if (!is_recorded && !label->is_step) return 0;
  if (!is_recorded) site_flags |= PROF_ABI_SITE_NOSYNC;
  struct boundary boundary = boundary_open(STACK_POSITION(), wait_for_flags(site_flags));
  struct recorder *recorder = boundary.recorder;
  struct task *task = recorder ? take_slot() : NULL;
  uint64_t handle = 0;
  if (task) {
    task->label = label;
    task->kind = kind;
    task->epoch = NEVER_RECORDED;
    STORE_RELAXED(task->flags, site_flags);
    if (is_recorded) record_begin(recorder, task);
    handle = task->last_handle += REUSE;
    STORE_RELEASE(task->handle, handle);
  } else if (is_recorded) {
    boundary_count_lost_call();
  }
  boundary_close(boundary);
  return handle;
}

static struct boundary open_boundary_of(const struct task *task, uintptr_t stack_position) {
  return boundary_open(stack_position, wait_for_flags(LOAD_RELAXED(task->flags)));
}

void tasks_resume(uint64_t handle) {
  struct task *task = open_task(handle);
  if (!task || LOAD_RELAXED(task->is_running)) return;
  struct boundary boundary = open_boundary_of(task, STACK_POSITION());
  if (boundary.recorder && task->epoch == boundary.recorder->epoch)
    start_running(boundary.recorder, task, false);
  boundary_close(boundary);
}

void tasks_suspend(uint64_t handle) {
  struct task *task = open_task(handle);
  if (!task || !LOAD_RELAXED(task->is_running)) return;
  struct boundary boundary = open_boundary_of(task, STACK_POSITION());
  uint64_t moved_stretch = boundary.recorder ? stop_running(boundary.recorder, task) : 0;
  boundary_close(boundary);
  if (moved_stretch) prof_abi_end(moved_stretch);
}

void tasks_end(uint64_t handle) {
  struct task *task = open_task(handle);
  if (!task) return;
  struct boundary boundary = open_boundary_of(task, STACK_POSITION());
  struct recorder *recorder = boundary.recorder;
  uint64_t moved_stretch = 0;
  bool is_step = false;
  if (recorder && atomic_compare_exchange_strong(&task->handle, &handle, 0)) {
    moved_stretch = stop_running(recorder, task);
    if (task->epoch == recorder->epoch) record_end(recorder, task);
    if (nvtx && task->kind == TASK_SPAN && task->epoch != NEVER_RECORDED) nvtx->end(task->nvtx_id);
    is_step = task->label->is_step;
    free_slot(task);
  }
  boundary_close(boundary);
  if (moved_stretch) prof_abi_end(moved_stretch);
  if (is_step) schedule_step();
}

void tasks_visit_open(uint64_t now, void (*visit)(struct open_task task, void *context),
                      void *context) {
  for (uint32_t number = 1; number <= LOAD_ACQUIRE(slots_made); number++) {
    const struct task *task = task_in_slot(number);
    if (!LOAD_ACQUIRE(task->handle) || task->epoch != control_epoch()) continue;
    uint64_t duration = task->elapsed + time_running(task, now);
    visit((struct open_task){task->label, duration, task->kind == TASK_SPAN ? duration : 0},
          context);
  }
}
