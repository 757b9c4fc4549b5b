#include "process/critical.h"

#include "base/sanitizers.h"
#include "base/system.h"

_Atomic signal_handler critical_own_handler;

static _Thread_local struct {
  uint64_t mask_of_program;
  unsigned depth;
  bool has_admitted;
} section INITIAL_EXEC;

void critical_enter(void) {
  if (!section.depth) {
    sigset_t previous;
    system_block_signals(&previous);
    section.mask_of_program = *(uint64_t *)&previous;
    section.has_admitted = false;
    sanitizers_pause();
  }
  section.depth++;
}

void critical_leave(void) {
  if (section.depth > 1) {
    section.depth--;
    return;
  }
  sanitizers_resume();
  section.depth = 0;
  signal_change_mask(SIG_SETMASK, section.mask_of_program);
}

bool critical_is_entered(void) { return section.depth; }

void critical_admit_fatal_signals(void) {
  if (!section.depth || section.has_admitted) return;
  section.has_admitted = true;
  uint64_t admitted =
      ~(section.mask_of_program | SIGNAL_BIT(CANCEL_SIGNAL) | SIGNAL_BIT(SETXID_SIGNAL));
  for (int number = 1; number <= LAST_SIGNAL; number++) {
    struct signal_action action = signal_action_of(number);
    if (signal_action_has_handler(action) && action.handler != critical_own_handler)
      admitted &= ~SIGNAL_BIT(number);
  }
  signal_change_mask(SIG_UNBLOCK, admitted);
}
