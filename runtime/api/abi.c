/* The rarer functions of <prof/abi.h>. Begins and ends come in through record/entry_points.c. */
#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/standard_error.h"
#include "process/lifecycle.h"
#include "record/control.h"
#include "record/jumps.h"
#include "record/observer.h"
#include "record/slow_path.h"
#include "record/tasks.h"
#include "record/threads.h"
#include "support/loader.h"

EXPORTED void prof_abi_attach(struct prof_abi_link *link, uint32_t version, uint32_t flags) {
  static atomic_bool warned;
  lifecycle_start();
  if (version != PROF_ABI_VERSION) {
    if (first_time(&warned))
      warn("code built for ABI version %lu runs unprofiled, since this runtime has version %d; "
           "use the runtime of the plugin that built it",
           (unsigned long)version, PROF_ABI_VERSION);
    return;
  }
  int saved_errno = errno;
  /* It says how the program starts, so a library that is loaded later has no say. */
  if (flags & PROF_ABI_DEFAULT_OFF && !loader_came_later(link))
    control_switch(SWITCH_BY_BUILD, false);
  if (control_is_recording()) threads_attach();
  *link = (struct prof_abi_link){(const uint32_t *)&control_gate,
                                 prof_abi_begin,
                                 prof_abi_end,
                                 prof_abi_marker,
                                 prof_abi_coroutine,
                                 prof_abi_notify};
  NOTIFY(module_attached, link);
  errno = saved_errno;
}

/* Returns the recorder's next token. Instrumented code keeps it at a setjmp, and passes it back
 * when a longjmp lands there. */
static uint64_t follow_jump(uint32_t event, uint64_t value, uintptr_t stack_position) {
  struct slow_path path = slow_path_visit(stack_position);
  struct recorder *recorder = path.recorder;
  uint64_t next_token = recorder ? recorder->next_token : 0;
  if (recorder && event != PROF_ABI_BEFORE_SETJMP && recorder->top != recorder->bottom) {
    uint64_t now = clock_now();
    if (event == PROF_ABI_BEFORE_LONGJMP)
      jumps_note_leaving(recorder, now);
    else if (event == PROF_ABI_JUMP_LANDED)
      jumps_land(recorder, value, now);
    else
      jumps_return_to_frame(recorder, value, now);
    if (event == PROF_ABI_EXITING) jumps_exit(recorder, now);
  }
  slow_path_leave(path);
  return next_token;
}

static uint64_t dispatch(uint32_t event, uint64_t value, uintptr_t stack_position) {
  /* A child made by vfork shares our memory, and its exit is not ours. */
  if (event == PROF_ABI_EXITING && !control_is_own_process()) return 0;
  uint64_t result = 0;
  for (struct observer **each = observers; *each; each++)
    if ((*each)->event) result |= (*each)->event(event, value);
  switch (event) {
  case PROF_ABI_EXITING:
  case PROF_ABI_BEFORE_SETJMP:
  case PROF_ABI_JUMP_LANDED:
  case PROF_ABI_BEFORE_LONGJMP:
  case PROF_ABI_CAUGHT:
    return follow_jump(event, value, stack_position);
  case PROF_ABI_DUPLICATED_TO:
  case PROF_ABI_REOPENED:
    if (value == (event == PROF_ABI_REOPENED ? (uintptr_t)stderr : STDERR_FILENO) &&
        control_is_own_process())
      standard_error_redirected();
    break;
  case PROF_ABI_COROUTINE_RESUME:
    tasks_resume(value);
    break;
  case PROF_ABI_COROUTINE_SUSPEND:
    tasks_suspend(value);
    break;
  case PROF_ABI_COROUTINE_END:
    tasks_end(value);
    break;
  default:
    break;
  }
  return result;
}

EXPORTED uint64_t prof_abi_notify(uint32_t event, uint64_t value) {
  int saved_errno = errno;
  uint64_t result = dispatch(event, value, STACK_POSITION());
  errno = saved_errno;
  return result;
}

EXPORTED uint64_t prof_abi_coroutine(struct prof_abi_site *site) {
  return tasks_begin(label_for_site(site), TASK_COROUTINE, site->flags);
}
