/* A task changes only while its thread holds a claim, so a pause sees each one whole. */
#include "record/tasks.h"

#include "base/clock.h"
#include "record/calls.h"
#include "record/control.h"
#include "record/observer.h"
#include "record/slow_path.h"

enum { MAX_OPEN_TASKS = 1000000, TASKS_PER_BLOCK = 256 };

/* A handle, and the head of the free list, have an entry's number (from 1) in the lower half.
 * The upper half counts reuses, so that a stale value matches nothing. */
#define REUSE (UINT64_C(1) << 32)

/* The epoch of a task that began while recording was off. It exists only because PROF_STEP names
 * its label. */
#define NEVER_RECORDED UINT64_MAX

static char *_Atomic blocks[MAX_OPEN_TASKS / TASKS_PER_BLOCK + 1] LARGE_DATA;
static _Atomic uint32_t entries_made;
static _Atomic uint64_t free_list;

static size_t task_size(void) { return sizeof(struct task) + slot_bytes[PER_TASK]; }

static struct task *task_at(uint32_t number) {
  if (!number || number > MAX_OPEN_TASKS) return NULL;
  char *block = LOAD_ACQUIRE(blocks[number / TASKS_PER_BLOCK]);
  return block ? (struct task *)(block + number % TASKS_PER_BLOCK * task_size()) : NULL;
}

static struct task *open_task(uint64_t handle) {
  struct task *task = task_at((uint32_t)handle);
  return task && LOAD_ACQUIRE(task->handle) == handle ? task : NULL;
}

static struct task *new_entry(void) {
  static struct limit limit = {
      .most = MAX_OPEN_TASKS, "spans and coroutines in progress", "look for ones that never end"};
  uint32_t made = LOAD_RELAXED(entries_made);
  do {
    if (made == MAX_OPEN_TASKS) {
      limit_reached(&limit);
      return NULL;
    }
    char *_Atomic *block = &blocks[(made + 1) / TASKS_PER_BLOCK];
    if (LOAD_ACQUIRE(*block)) continue;
    char *none = NULL, *fresh = record_allocate(NULL, TASKS_PER_BLOCK * task_size());
    if (!fresh) return NULL;
    atomic_compare_exchange_strong(block, &none, fresh);
  } while (!atomic_compare_exchange_weak(&entries_made, &made, made + 1));
  struct task *task = task_at(made + 1);
  task->last_handle = made + 1;
  return task;
}

static uint64_t with_head(uint64_t list, uint32_t number) {
  return (list + REUSE) / REUSE * REUSE | number;
}

static struct task *take_entry(void) {
  uint64_t list = LOAD_ACQUIRE(free_list);
  for (struct task *task; (task = task_at((uint32_t)list));)
    if (atomic_compare_exchange_weak(&free_list, &list,
                                     with_head(list, LOAD_RELAXED(task->next_free))))
      return task;
  return new_entry();
}

static void free_entry(struct task *task) {
  uint64_t list = LOAD_RELAXED(free_list);
  do {
    STORE_RELAXED(task->next_free, (uint32_t)list);
  } while (!atomic_compare_exchange_weak(&free_list, &list,
                                         with_head(list, (uint32_t)task->last_handle)));
}

/* A running coroutine goes on the thread's stack, so that ranges nest in it. A span does not. */
static void start_running(struct recorder *recorder, struct task *task, bool is_first_time) {
  STORE_RELAXED(task->is_running, true);
  task->running_since = clock_now();
  if (task->kind == TASK_SPAN) return;
  struct range_begin begin = {.kind = RANGE_COROUTINE,
                              .token_flags = TOKEN_NOSYNC,
                              .frame = recorder->top->frame,
                              .is_recursive = true};
  task->range_token = stack_open(recorder, task->label, begin);
  if (task->range_token == TOKEN_EXCESS) return;
  task->running_since = recorder->top->start;
  recorder->top->node->count += is_first_time;
}

static uint64_t time_running(const struct task *task, uint64_t now) {
  return LOAD_RELAXED(task->is_running) && now > task->running_since ? now - task->running_since
                                                                     : 0;
}

/* Returns the token of its range if that is open on another thread, or 0. */
static uint64_t stop_running(struct recorder *recorder, struct task *task) {
  if (!LOAD_RELAXED(task->is_running)) return 0;
  uint64_t now = clock_now();
  task->elapsed += time_running(task, now);
  STORE_RELAXED(task->is_running, false);
  if (task->kind == TASK_SPAN) return 0;
  calls_close(recorder, task->range_token, now);
  const struct recorder *owner = recorders_find(task->range_token);
  return owner && owner != recorder ? task->range_token : 0;
}

static void record_begin(struct recorder *recorder, struct task *task) {
  struct label_stats *stats = tree_stats(&recorder->tree, task->label);
  totals_count(&stats->totals);
  task->label = stats->label;
  task->epoch = recorder->epoch;
  task->elapsed = 0;
  if (task->kind == TASK_SPAN) NOTIFY_WATCHING(span_began, recorder, task);
  start_running(recorder, task, true);
}

static void record_end(struct recorder *recorder, const struct task *task) {
  struct totals *totals = &tree_stats(&recorder->tree, task->label)->totals;
  totals_add_duration(totals, task->elapsed, clock_now());
  /* A coroutine's ranges on the stack have added to the total already. */
  if (task->kind == TASK_SPAN) totals->total += task->elapsed;
}

uint64_t tasks_begin(struct label *label, enum task_kind kind, uint32_t site_flags) {
  bool is_recorded = control_is_recording();
  if ((!is_recorded && !label->is_step) || label == &excluded_label) return 0;
  bool may_wait = is_recorded && !(site_flags & PROF_ABI_SITE_NOSYNC);
  struct slow_path path = slow_path_enter(STACK_POSITION(), may_wait);
  struct recorder *recorder = path.recorder;
  struct task *task = recorder ? take_entry() : NULL;
  uint64_t handle = 0;
  if (task) {
    task->label = label;
    task->kind = kind;
    task->epoch = NEVER_RECORDED;
    STORE_RELAXED(task->may_wait, may_wait);
    if (is_recorded) record_begin(recorder, task);
    handle = task->last_handle += REUSE;
    STORE_RELEASE(task->handle, handle);
  } else if (is_recorded) {
    slow_path_count_lost_call();
  }
  slow_path_leave(path);
  return handle;
}

void tasks_resume(uint64_t handle) {
  struct task *task = open_task(handle);
  if (!task || LOAD_RELAXED(task->is_running)) return;
  struct slow_path path = slow_path_enter(STACK_POSITION(), LOAD_RELAXED(task->may_wait));
  if (path.recorder && task->epoch == path.recorder->epoch)
    start_running(path.recorder, task, false);
  slow_path_leave(path);
}

void tasks_suspend(uint64_t handle) {
  struct task *task = open_task(handle);
  if (!task || !LOAD_RELAXED(task->is_running)) return;
  struct slow_path path = slow_path_enter(STACK_POSITION(), LOAD_RELAXED(task->may_wait));
  uint64_t moved_range = path.recorder ? stop_running(path.recorder, task) : 0;
  slow_path_leave(path);
  if (moved_range) calls_end(moved_range, STACK_POSITION());
}

void tasks_end(uint64_t handle) {
  struct task *task = open_task(handle);
  if (!task) return;
  struct slow_path path = slow_path_enter(STACK_POSITION(), LOAD_RELAXED(task->may_wait));
  struct recorder *recorder = path.recorder;
  uint64_t moved_range = 0;
  bool is_step = false;
  if (recorder && atomic_compare_exchange_strong(&task->handle, &handle, 0)) {
    moved_range = stop_running(recorder, task);
    if (task->epoch == recorder->epoch) record_end(recorder, task);
    if (task->kind == TASK_SPAN && task->epoch != NEVER_RECORDED)
      NOTIFY_WATCHING(span_ended, recorder, task);
    is_step = task->label->is_step;
    free_entry(task);
  }
  slow_path_leave(path);
  if (moved_range) calls_end(moved_range, STACK_POSITION());
  if (is_step) NOTIFY(step_label_ended);
}

void tasks_visit_open(uint64_t now,
                      void (*visit)(const struct task *task, uint64_t duration, void *context),
                      void *context) {
  for (uint32_t number = 1; number <= LOAD_ACQUIRE(entries_made); number++) {
    const struct task *task = task_at(number);
    if (!LOAD_ACQUIRE(task->handle) || task->epoch != control_epoch()) continue;
    visit(task, task->elapsed + time_running(task, now), context);
  }
}
