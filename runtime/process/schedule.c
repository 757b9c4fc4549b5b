#include "process/schedule.h"

#include <errno.h>
#include <pthread.h>

#include "base/callback.h"
#include "base/clock.h"
#include "base/standard_error.h"
#include "config/options.h"
#include "config/run.h"
#include "process/critical.h"
#include "process/cycle.h"
#include "process/publish.h"
#include "record/claim.h"
#include "record/control.h"
#include "record/observer.h"
#include "record/threads.h"

static const struct schedule_plan *const plan = &options.schedule;
static struct shared_callback cycle_callback;

/* A step that changes the schedule's phase is made under this lock, in a critical section. A step
 * that cannot get the lock, as in a cycle's callback, is left pending, and the holder makes it. */
static lock step_lock;
static _Atomic uint64_t pending_steps, step_began_at;

/* The callback is the program's code, so it runs outside the critical section, and a jump may leave
 * it with the lock held. This is its stack position, or 0. */
static _Atomic uintptr_t callback_position;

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
  cycle.earlier_steps = 0;
  cycle.end_step = place.end;
  cycle.is_kept = true;
  announce_cycle();
}

static bool ends_cycle(uint64_t step) {
  struct place_in_schedule before = place_of(step - 1);
  return before.phase == PHASE_ACTIVE && step == before.end;
}

static bool changes_phase(uint64_t step) {
  return plan->active && (ends_cycle(step) || place_of(step - 1).phase != place_of(step).phase);
}

static void announce_step(uint64_t ended) {
  NOTIFY(step_made, ended, step_began_at);
  step_began_at = clock_now();
}

/* The gap makes calls from inside the callback much deeper than those that follow a jump out. */
NOT_SANITIZED static NEVER_INLINE void run_callback(struct callback callback) {
  volatile char gap[1024];
  callback_position = (uintptr_t)gap;
  critical_leave();
  ((prof_cycle_callback)callback.function)(cycle.step, callback.context);
  critical_enter();
}

static void end_cycle(void) {
  cycle_lock();
  publish_cycle();
  cycle.is_kept = plan->accumulate;
  cycle_unlock();
  struct callback callback = callback_read(&cycle_callback);
  if (!callback.function) return;
  threads_attach(); /* for the bounds of its stack, and to hear of its cancellation */
  run_callback(callback);
}

static void begin_phase(void) {
  struct place_in_schedule place = place_of(cycle.step);
  callback_position = 0;
  cycle_lock();
  if (!cycle.is_kept) {
    control_reset();
    if (place.phase == PHASE_ACTIVE) begin_keeping(place);
  } else if (place.phase == PHASE_ACTIVE) {
    cycle.earlier_steps += plan->active;
    cycle.end_step = place.end;
  }
  cycle_unlock();
  veto_unless_recorded(place.phase);
  step_began_at = clock_now();
}

static void make_step(void) {
  uint64_t step = ++cycle.step;
  announce_step(step - 1);
  if (!changes_phase(step)) return;
  enum phase phase = place_of(step).phase;
  if (!is_recorded(phase)) veto_unless_recorded(phase);
  if (ends_cycle(step)) end_cycle();
  if (step_lock == pthread_self()) begin_phase();
}

/* Makes `count` steps, and any that are pending. False if another call has the lock. One that was
 * left in its callback, further down this thread's stack, is finished first. */
static bool try_steps(uint64_t count, uintptr_t stack_position) {
  critical_enter();
  bool was_left = step_lock == pthread_self() && callback_position && this_thread &&
                  claim_was_left(this_thread, callback_position, stack_position);
  bool has_lock = was_left || lock_take(&step_lock, 0);
  if (has_lock) {
    if (callback_position) begin_phase();
    for (pending_steps += count; step_lock == pthread_self() && pending_steps;) {
      pending_steps--;
      make_step();
    }
    lock_release(&step_lock);
  }
  critical_leave();
  return has_lock;
}

/* Most steps change nothing but the count, and need no lock. */
static bool try_plain_step(void) {
  uint64_t ended = cycle.step;
  do {
    if (step_lock || pending_steps || callback_position || changes_phase(ended + 1)) return false;
  } while (!atomic_compare_exchange_weak(&cycle.step, &ended, ended + 1));
  announce_step(ended);
  return true;
}

void schedule_step(void) {
  int saved_errno = errno;
  /* Pending steps mean that the holder is slow, so there is no use in waiting again. */
  for (struct wait wait = wait_at_most(pending_steps ? 0 : 5L * NS_PER_SECOND);
       !try_plain_step();) {
    if (try_steps(1, STACK_POSITION())) break;
    if (step_lock != pthread_self() && wait_nap(&wait)) continue;
    pending_steps++;
    break;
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

static uint64_t event(uint32_t event, uint64_t value) {
  (void)value;
  if ((event == PROF_ABI_JUMP_LANDED || event == PROF_ABI_CAUGHT) && step_lock == pthread_self())
    try_steps(0, STACK_POSITION());
  return 0;
}

/* The thread may have been cancelled in the callback. The next step goes on from there. */
static void thread_finished(struct recorder *recorder) {
  (void)recorder;
  lock_release(&step_lock);
}

struct observer schedule_observer = {.start = start,
                                     .event = event,
                                     .after_fork = after_fork,
                                     .step_label_ended = schedule_step,
                                     .thread_finished = thread_finished};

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
