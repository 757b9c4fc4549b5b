/* Tasks: spans and coroutines, which belong to no thread. A handle names one, and is harmless once
 * the task has ended. Any thread may use a handle, one thread at a time. */
#ifndef PROF_RECORD_TASKS_H
#define PROF_RECORD_TASKS_H

#include "record/labels.h"

enum task_kind { TASK_SPAN, TASK_COROUTINE };

/* Counts a call, and starts its time. Returns 0 if its end does not matter. */
uint64_t tasks_begin(struct label *label, enum task_kind kind, uint32_t site_flags);

/* A coroutine's time runs only while it does. Repeating either of these changes nothing. */
void tasks_resume(uint64_t handle);
void tasks_suspend(uint64_t handle);

void tasks_end(uint64_t handle);

struct open_task {
  struct label *label;
  uint64_t duration;
  uint64_t uncounted_total; /* what the recorders' totals lack of it */
};

/* During a pause. */
void tasks_visit_open(uint64_t now, void (*visit)(struct open_task task, void *context),
                      void *context);

#endif
