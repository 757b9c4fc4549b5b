#include "record/control.h"

#include "base/system.h"
#include "record/threads.h"

/* The gate is the open bit, then the source that last set it, then a count of changes. */
enum { GATE_SOURCE_SHIFT = 1, GATE_SOURCE_MASK = 3, GATE_CHANGE = 8, GATE_NEVER_ZERO = 1 << 30 };

_Atomic uint32_t control_gate = GATE_NEVER_ZERO | PROF_ABI_GATE_OPEN;
_Atomic uint64_t control_mode;
static _Atomic pid_t pausing_thread, process_id;

void control_set_mode(enum mode_flag flag, bool is_set) {
  if (is_set)
    atomic_fetch_or(&control_mode, flag);
  else
    atomic_fetch_and(&control_mode, ~(uint64_t)flag);
}

void control_switch(enum switch_source source, bool is_on) {
  uint32_t gate = LOAD_RELAXED(control_gate), changed;
  do {
    if ((gate >> GATE_SOURCE_SHIFT & GATE_SOURCE_MASK) > source) return;
    changed = ((gate | (GATE_CHANGE - 1)) + 1) | GATE_NEVER_ZERO | source << GATE_SOURCE_SHIFT |
              (is_on ? PROF_ABI_GATE_OPEN : 0);
  } while (!atomic_compare_exchange_weak(&control_gate, &gate, changed));
}

void control_reset(void) { atomic_fetch_add(&control_mode, MODE_FLAGS + 1); }

void control_pause(struct pause *pause) {
  *pause = (struct pause){.naps_left = SYSTEM_NAPS_PER_SECOND};
  system_block_signals(&pause->signals);
  pid_t self = system_thread_id();
  for (unsigned attempt = 0;; attempt++) {
    pid_t holder = 0;
    if (atomic_compare_exchange_strong(&pausing_thread, &holder, self)) break;
    pause->is_inner = holder == self || !control_is_own_process();
    if (pause->is_inner) return;
    system_nap(attempt);
  }
  control_set_mode(MODE_PAUSED, true);
  /* A claim is a store and then a load of the mode, with no fence between: this supplies it. */
  if (threads_have_company()) system_fence_all_threads();
}

void control_resume(struct pause *pause) {
  if (!pause->is_inner) {
    control_set_mode(MODE_PAUSED, false);
    STORE_RELEASE(pausing_thread, 0);
  }
  system_restore_signals(&pause->signals);
}

bool control_wait_until_idle(struct pause *pause, const struct recorder *recorder) {
  for (unsigned attempt = 0; LOAD_ACQUIRE(recorder->claim); attempt++) {
    if (recorder->thread == this_thread || LOAD_ACQUIRE(recorder->thread->is_stalled) ||
        !pause->naps_left)
      return false;
    pause->naps_left--;
    system_nap(attempt);
  }
  return true;
}

bool control_wait_out_pause(void) {
  if (LOAD_ACQUIRE(pausing_thread) == system_thread_id() || !control_is_own_process()) return false;
  for (unsigned attempt = 0; LOAD_ACQUIRE(control_mode) & MODE_PAUSED; attempt++)
    system_nap(attempt);
  return true;
}

void control_begin_process(void) {
  STORE_RELAXED(process_id, system_process_id());
  control_set_mode(MODE_PAUSED, false);
  STORE_RELAXED(pausing_thread, 0);
}

bool control_is_own_process(void) { return LOAD_RELAXED(process_id) == system_process_id(); }
