/* Claims the thread's recorder for whatever the fast path does not serve, and saves errno. Each
 * function that returns a struct slow_path must be followed by slow_path_leave. */
#ifndef PROF_RECORD_SLOW_PATH_H
#define PROF_RECORD_SLOW_PATH_H

#include "record/recorder.h"

struct slow_path {
  struct recorder *recorder; /* claimed; NULL if nothing can be recorded */
  int saved_errno;
};

/* For a begin or an end: runs the observers' hooks, which may wait, and then claims the recorder.
 * Read the clock afterwards. */
struct slow_path slow_path_enter(uintptr_t stack_position, bool may_wait);

/* These two claim the recorder without polling or waiting for a device, and so suit callbacks. For
 * a thread with no recorder, the first gives NULL and the second makes one. */
struct slow_path slow_path_visit(uintptr_t stack_position);
struct slow_path slow_path_attach(uintptr_t stack_position);

void slow_path_leave(struct slow_path path);

/* For a thread whose deadline has passed with nothing changed: lets the observers poll, and sets a
 * new deadline. False if the whole slow path is needed. */
bool slow_path_renew(struct recorder *thread, uint64_t now, uintptr_t stack_position);

/* A call that found no recorder still counts, under (other). */
void slow_path_count_lost_call(void);
uint64_t slow_path_lost_calls(void);

#endif
