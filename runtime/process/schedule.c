#include "process/schedule.h"

#include <errno.h>

#include "base/callback.h"
#include "base/clock.h"
#include "base/standard_error.h"
#include "config/options.h"
#include "config/run.h"
#include "process/cycle.h"
#include "process/publish.h"
#include "record/control.h"
#include "record/observer.h"

static const struct schedule_plan *const plan = &options.schedule;
static struct shared_callback cycle_callback;

/* Steps are made one at a time. One that cannot get the lock, as in a callback or a signal handler,
 * is left pending, and the thread that holds the lock makes it. */
static lock step_lock;
static _Atomic uint64_t pending_steps;
static uint64_t step_began_at;

static struct place_in_schedule place_of(uint64_t step) { return schedule_plan_place(plan, step); }

/* With accumulate=1, a reset after a later warm-up would lose the earlier cycles too. So those
 * warm-ups are not recorded at all. */
static bool is_recorded(enum phase phase) {
  return phase == PHASE_ACTIVE || (phase == PHASE_WARMUP && !(plan->accumulate && cycle.is_kept));
}

static void veto_unless_recorded(enum phase phase) {
  bool was_recording = control_is_recording();
  control_veto(VETO_BY_SCHEDULE, !is_recorded(phase));
  if (was_recording != control_is_recording()) NOTIFY(recording_switched);
}

static void announce_cycle(void) {
  struct file_name name = cycle_file_name((struct word){0});
  NOTIFY(cycle_began, name.step, name.is_one_of_cycles);
}

static void begin_keeping(struct place_in_schedule place) {
  cycle.first_step = place.first_active;
  cycle.kept_steps = 0;
  cycle.end_step = place.end;
  cycle.is_kept = true;
  announce_cycle();
}

static void end_cycle(void) {
  cycle_lock();
  publish_cycle();
  cycle.is_kept = plan->accumulate;
  cycle_unlock();
  struct callback callback = callback_read(&cycle_callback);
  if (callback.function) ((prof_cycle_callback)callback.function)(cycle.step, callback.context);
}

static void follow_plan(uint64_t step) {
  struct place_in_schedule before = place_of(step - 1), after = place_of(step);
  bool ends_cycle = before.phase == PHASE_ACTIVE && step == before.end;
  if (before.phase == PHASE_ACTIVE) cycle.kept_steps++;
  if (!ends_cycle && before.phase == after.phase) return;

  if (!is_recorded(after.phase)) veto_unless_recorded(after.phase);
  if (ends_cycle) end_cycle();
  cycle_lock();
  if (!cycle.is_kept) {
    control_reset();
    if (after.phase == PHASE_ACTIVE) begin_keeping(after);
  } else if (after.phase == PHASE_ACTIVE) {
    cycle.end_step = after.end;
  }
  cycle_unlock();
  veto_unless_recorded(after.phase);
}

static void make_step(void) {
  uint64_t ended = cycle.step++;
  NOTIFY(step_made, ended, step_began_at);
  if (plan->active) follow_plan(ended + 1);
  step_began_at = clock_now();
}

void schedule_step(void) {
  int saved_errno = errno;
  /* Pending steps mean that the holder is slow, so there is no use in waiting again. */
  if (lock_take(&step_lock, pending_steps ? 0 : 5L * NS_PER_SECOND)) {
    for (uint64_t steps = 1; steps; steps = atomic_exchange(&pending_steps, 0))
      while (steps--) make_step();
    lock_release(&step_lock);
  } else {
    pending_steps++;
  }
  errno = saved_errno;
}

static void start(void) {
  if (options.step.size) control_keep_gate_open();
  struct place_in_schedule place =
      plan->active ? place_of(0) : (struct place_in_schedule){.phase = PHASE_ACTIVE};
  if (place.phase == PHASE_ACTIVE) begin_keeping(place);
  if (place.phase == PHASE_OFF) control_veto(VETO_BY_SCHEDULE, true);
  step_began_at = clock_now();
}

static void after_fork(void) {
  callback_unlock(&cycle_callback);
  lock_after_fork(&step_lock);
  if (cycle.is_kept) announce_cycle();
  step_began_at = clock_now();
}

struct observer schedule_observer = {
    .start = start, .after_fork = after_fork, .step_label_ended = schedule_step};

void schedule_set_callback(prof_cycle_callback callback, void *context) {
  int saved_errno = errno;
  callback_write(&cycle_callback, (struct callback){(void (*)(void))callback, context});
  errno = saved_errno;
}

void schedule_explain_silence(void) {
  if (this_run.is_forked || !run_is_chosen()) return;
  if (!cycle.step && options.step.size)
    warn("there was no step, since no range labelled \"%s\" ended; give PROF_STEP a label from the "
         "table",
         options.step.start);
  else if (!cycle.step && plan->active)
    warn("there was no step to move PROF_SCHEDULE on; call prof_step(), or set PROF_STEP to a "
         "label");
  else if (plan->active && cycle.step < place_of(0).first_active)
    warn("nothing was kept, since the run ended in step %lu, and PROF_SCHEDULE keeps steps from "
         "%lu on; shorten the schedule",
         cycle.step, place_of(0).first_active);
}
