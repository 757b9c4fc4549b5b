/* Tasks: spans and coroutines, which belong to no thread. A handle names one, and is harmless once
 * the task has ended. Any thread may use a handle, one thread at a time. */
#ifndef PROF_RECORD_TASKS_H
#define PROF_RECORD_TASKS_H

#include "record/labels.h"

enum task_kind { TASK_SPAN, TASK_COROUTINE };

struct task {
  _Atomic uint64_t handle; /* 0 while the entry is free */
  _Atomic uint32_t next_free;
  atomic_bool may_wait, is_running;
  enum task_kind kind;
  uint64_t last_handle;
  struct label *label;
  uint64_t epoch; /* in which it began; what it measures counts only if no reset has come since */
  uint64_t elapsed, running_since;
  uint64_t range_token; /* of a running coroutine's range on its thread's stack */
  SLOTS;
};

/* Counts a call, and starts its time. Returns 0 if its end does not matter. */
uint64_t tasks_begin(struct label *label, enum task_kind kind, uint32_t site_flags);

/* A coroutine's time runs only while it does. Repeating either of these changes nothing. */
void tasks_resume(uint64_t handle);
void tasks_suspend(uint64_t handle);

void tasks_end(uint64_t handle);

/* Visits the tasks in progress, each with its duration until `now`. Needs a pause. */
void tasks_visit_open(uint64_t now,
                      void (*visit)(const struct task *task, uint64_t duration, void *context),
                      void *context);

#endif
