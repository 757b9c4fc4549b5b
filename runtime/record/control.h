/* What all threads share: the recording switch, the mode word, and the pause. Safe on any thread.
 */
#ifndef PROF_RECORD_CONTROL_H
#define PROF_RECORD_CONTROL_H

#include <signal.h>

#include "record/recorder.h"

/* See PROF_ABI_GATE_OPEN. For PROF_STEP it is open even while recording is off. */
extern HIDDEN _Atomic uint32_t control_gate;
enum { GATE_RECORDING = 2 };

/* Any change to this word takes every thread off the fast path, to see what changed. */
extern HIDDEN _Atomic uint64_t control_mode;
enum mode_flag {
  MODE_PAUSED = 1,
  MODE_SLOW_CLOCK = 2,
  MODE_CUDA = 4,
  MODE_CUSTOM_SYNC = 8,
  MODE_PEAKS = 16,
  MODE_NVTX = 32,
  MODE_IDLE = 64, /* the gate is open, and recording is off */
  MODE_ADAPTIVE = 128,
  MODE_FLAGS = 0xffff, /* the bits above count resets */
};

static inline uint64_t control_epoch(void) {
  return LOAD_ACQUIRE(control_mode) & ~(uint64_t)MODE_FLAGS;
}

static inline bool control_gate_is_open(void) {
  return LOAD_RELAXED(control_gate) & PROF_ABI_GATE_OPEN;
}

static inline bool control_is_recording(void) {
  return LOAD_RELAXED(control_gate) & GATE_RECORDING;
}

void control_set_mode(enum mode_flag flag, bool is_set);

/* Who has a say in the switch. A later one overrides an earlier one. */
enum switch_source { SWITCH_BY_BUILD, SWITCH_BY_ENVIRONMENT, SWITCH_BY_PROGRAM, SWITCH_FOR_GOOD };
void control_switch(enum switch_source source, bool is_on);

/* A hold keeps recording off, whatever the switch says. */
enum hold { HOLD_BY_RANK = 4, HOLD_BY_SCHEDULE = 8 };
void control_hold(enum hold hold, bool is_held);

/* Has instrumented code call even while recording is off. */
void control_keep_gate_open(void);

/* Each recorder empties itself at its next claim, and until then is taken as empty. */
void control_reset(void);

/* During a pause no recorder can be claimed, and this thread takes no signal. */
struct pause {
  sigset_t signals;
  unsigned naps_left;
  bool is_inner; /* a fault has interrupted this thread's own pause */
};
void control_pause(struct pause *pause);
void control_resume(struct pause *pause);

/* Waits for a recorder's claim to end. False if it cannot: a signal handler has interrupted it.
 * The recorder may then be read, with an error of one event, but must not be changed. */
bool control_wait_until_idle(struct pause *pause, const struct recorder *recorder);

/* For a thread that wants to record. False if the pause would never end while it waits. */
bool control_wait_out_pause(void);

/* At start, and in a forked child. */
void control_begin_process(void);

/* False in a child made by vfork or clone, which runs no fork handlers. */
bool control_is_own_process(void);

#endif
