/* The rarer calls of instrumented code: prof_abi_notify and prof_abi_coroutine. */
#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/standard_error.h"
#include "features/adaptive/adaptive.h"
#include "features/devices/capture.h"
#include "features/devices/devices.h"
#include "record/claim.h"
#include "record/jumps.h"
#include "record/slow_path.h"
#include "record/tasks.h"

static uint64_t follow_jump(uint32_t event, uint64_t value, uintptr_t stack_position) {
  struct recorder *recorder = boundary_visit(stack_position).recorder;
  if (!recorder) return 0;
  uint64_t next_token = recorder->next_token;
  /* A jump lands in the innermost open range, so its function must be one. */
  const struct node *untimed =
      event == PROF_ABI_BEFORE_SETJMP ? sampler_untimed_node(recorder) : NULL;
  if (untimed) estimates_keep_exact(recorder, tree_stats(&recorder->tree, untimed->label));
  if (event != PROF_ABI_BEFORE_SETJMP && recorder->top != &recorder->bottom) {
    uint64_t now = clock_now();
    if (event == PROF_ABI_BEFORE_LONGJMP)
      jumps_note_leaving(recorder, now);
    else if (event == PROF_ABI_JUMP_LANDED)
      jumps_land(recorder, value, now);
    else
      jumps_return_to_frame(recorder, value, now);
    if (event == PROF_ABI_EXITING) jumps_exit(recorder, now);
  }
  if (event == PROF_ABI_JUMP_LANDED || event == PROF_ABI_EXITING) sampler_forget_untimed(recorder);
  claim_release(recorder);
  return next_token;
}

static void follow_host_function(bool is_entered) {
  struct recorder *thread = threads_attach();
  if (thread && (is_entered || thread->sync.host_functions))
    thread->sync.host_functions += is_entered ? 1 : -1;
}

static uint64_t dispatch(uint32_t event, uint64_t value, uintptr_t stack_position) {
  switch (event) {
  case PROF_ABI_EXITING:
    if (!control_is_own_process()) break;
    sync_stop();
    return follow_jump(event, value, stack_position);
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
  case PROF_ABI_CAPTURE_BEGINS:
    capture_begins(value);
    break;
  case PROF_ABI_CAPTURE_ENDED:
    capture_ended(value);
    break;
  case PROF_ABI_HOST_FUNCTION:
    follow_host_function(value);
    break;
  default:
    break;
  }
  return 0;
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
