#include "record/control.h"

#include <errno.h>

#include "base/system.h"
#include "record/threads.h"

/* Above the holds come these, and then a count of changes. */
enum {
  GATE_SWITCHED_ON = 16,
  GATE_KEPT_OPEN = 32,
  GATE_SOURCE_UNIT = 64,
  GATE_SOURCE = 3 * GATE_SOURCE_UNIT,
  GATE_CHANGE = 256,
  GATE_NEVER_ZERO = 1 << 30
};

_Atomic uint32_t control_gate =
    GATE_NEVER_ZERO | GATE_SWITCHED_ON | GATE_RECORDING | PROF_ABI_GATE_OPEN;
_Atomic uint64_t control_mode;
static _Atomic uint32_t pausing_thread;
static _Atomic pid_t process_id;

void control_set_mode(enum mode_flag flag, bool is_set) {
  if (is_set)
    atomic_fetch_or(&control_mode, flag);
  else
    atomic_fetch_and(&control_mode, ~(uint64_t)flag);
}

static uint32_t with_consequences(uint32_t gate) {
  gate = ((gate + GATE_CHANGE) | GATE_NEVER_ZERO) & ~(PROF_ABI_GATE_OPEN | GATE_RECORDING);
  if ((gate & (GATE_SWITCHED_ON | HOLD_BY_RANK | HOLD_BY_SCHEDULE)) == GATE_SWITCHED_ON)
    gate |= GATE_RECORDING;
  return gate & (GATE_RECORDING | GATE_KEPT_OPEN) ? gate | PROF_ABI_GATE_OPEN : gate;
}

/* The fast path does not read the gate. The loop lets the last of several changes win. */
static void follow_gate_in_mode(void) {
  for (uint32_t gate = 0; gate != atomic_load(&control_gate);) {
    gate = atomic_load(&control_gate);
    if (gate & GATE_KEPT_OPEN) control_set_mode(MODE_IDLE, !(gate & GATE_RECORDING));
  }
}

/* Does nothing if a source later than `source` has set the switch. */
static void change_gate(enum switch_source source, uint32_t mask, uint32_t bits) {
  uint32_t gate = LOAD_RELAXED(control_gate);
  do {
    if ((gate & GATE_SOURCE) / GATE_SOURCE_UNIT > source) return;
  } while (!atomic_compare_exchange_weak(&control_gate, &gate,
                                         with_consequences((gate & ~mask) | bits)));
  follow_gate_in_mode();
}

void control_switch(enum switch_source source, bool is_on) {
  change_gate(source, GATE_SOURCE | GATE_SWITCHED_ON,
              source * GATE_SOURCE_UNIT | (is_on ? GATE_SWITCHED_ON : 0));
}

void control_hold(enum hold hold, bool is_held) {
  change_gate(SWITCH_FOR_GOOD, hold, is_held ? hold : 0);
}

void control_keep_gate_open(void) { change_gate(SWITCH_FOR_GOOD, 0, GATE_KEPT_OPEN); }

void control_reset(void) { atomic_fetch_add(&control_mode, MODE_FLAGS + 1); }

/* Every thread of the program may come here, and if they polled they would starve the holder. */
static void sleep_while_paused_by(uint32_t holder) {
  int saved_errno = errno;
  system_sleep_on(&pausing_thread, holder, NS_PER_SECOND);
  errno = saved_errno;
}

void control_pause(struct pause *pause) {
  *pause = (struct pause){.naps_left = SYSTEM_NAPS_PER_SECOND};
  system_block_signals(&pause->signals);
  uint32_t self = (uint32_t)system_thread_id();
  for (;;) {
    uint32_t holder = 0;
    if (atomic_compare_exchange_strong(&pausing_thread, &holder, self)) break;
    pause->is_inner = holder == self || !control_is_own_process();
    if (pause->is_inner) return;
    sleep_while_paused_by(holder);
  }
  control_set_mode(MODE_PAUSED, true);
  /* A claim is a store and then a load of the mode, with no fence between: this supplies it. */
  if (threads_have_company()) system_fence_all_threads();
}

void control_resume(struct pause *pause) {
  if (!pause->is_inner) {
    control_set_mode(MODE_PAUSED, false);
    STORE_RELEASE(pausing_thread, 0);
    system_wake(&pausing_thread);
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
  uint32_t holder = LOAD_ACQUIRE(pausing_thread);
  if (holder == (uint32_t)system_thread_id() || !control_is_own_process()) return false;
  for (; holder && (LOAD_ACQUIRE(control_mode) & MODE_PAUSED);
       holder = LOAD_ACQUIRE(pausing_thread))
    sleep_while_paused_by(holder);
  return true;
}

void control_begin_process(void) {
  STORE_RELAXED(process_id, system_process_id());
  control_set_mode(MODE_PAUSED, false);
  STORE_RELAXED(pausing_thread, 0);
}

bool control_is_own_process(void) { return LOAD_RELAXED(process_id) == system_process_id(); }
