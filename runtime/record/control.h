/* What all threads share: the recording switch, resets, and the pause. Safe on any thread. */
#ifndef PROF_RECORD_CONTROL_H
#define PROF_RECORD_CONTROL_H

#include "base/wait.h"
#include "record/recorder.h"

/* The word that instrumented code tests; see PROF_ABI_GATE_OPEN. */
extern HIDDEN _Atomic uint32_t control_gate;
enum { GATE_RECORDING = 2 };

static inline bool control_gate_is_open(void) {
  return LOAD_RELAXED(control_gate) & PROF_ABI_GATE_OPEN;
}
static inline bool control_is_recording(void) {
  return LOAD_RELAXED(control_gate) & GATE_RECORDING;
}

/* Who may switch recording on or off, from the weakest to the strongest. Once one has set the
 * switch, weaker ones are ignored. The last is the final report, which turns it off. */
enum switch_source { SWITCH_BY_BUILD, SWITCH_BY_ENVIRONMENT, SWITCH_BY_PROGRAM, SWITCH_FOR_GOOD };
void control_switch(enum switch_source source, bool is_on);

/* A veto keeps recording off, whatever the switch says. */
enum veto { VETO_BY_RANK = 4, VETO_BY_SCHEDULE = 8 };
void control_veto(enum veto veto, bool is_in_force);

/* Makes instrumented code call the runtime even while recording is off, because the ends of the
 * PROF_STEP range must still be counted. */
void control_keep_gate_open(void);

/* Forgets all that was recorded, by raising the epoch. Each recorder empties itself at its next
 * claim, and until then is taken as empty. */
void control_reset(void);
uint64_t control_epoch(void);
uint64_t control_last_reset(void); /* its tick, or 0 if there has been none */

/* A pause lets one thread use the recorders of the others. While it lasts, threads that want to
 * record wait, and the pausing thread has its signals blocked. */
struct pause {
  sigset_t signals;
  struct wait wait; /* one deadline for all the recorders */
  bool is_inner;    /* a fault has interrupted this thread's own pause */
};
void control_pause(struct pause *pause);
void control_resume(struct pause *pause);

/* Waits for a recorder's claim to end. False if a signal handler has interrupted the claim, or if
 * the pause's deadline passes. The recorder may then be read, though it may be one begin or end
 * out, but must not be changed. */
bool control_wait_until_idle(struct pause *pause, const struct recorder *recorder);

bool control_is_paused(void);

/* Sleeps until no pause is on. False if that would never be: the pause is this thread's own, or was
 * inherited from the parent process. */
bool control_wait_out_pause(void);

/* At start, and in a forked child. */
void control_begin_process(void);

/* False in a child made by vfork or clone, which runs no fork handlers. */
bool control_is_own_process(void);

#endif
