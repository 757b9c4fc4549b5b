#include "process/cycle.h"

#include "base/wait.h"
#include "config/options.h"
#include "process/critical.h"

struct cycle cycle;
static lock holder;

/* A dying process must not print over a report that is under way, and has a deadline already. */
bool cycle_lock(void) {
  if (lock_take(&holder, 0)) return true;
  critical_admit_fatal_signals();
  return lock_take(&holder, 5L * NS_PER_SECOND) ||
         (wait_has_last_deadline() && lock_take(&holder, NO_DEADLINE));
}

void cycle_unlock(void) { lock_release(&holder); }

void cycle_after_fork(void) {
  lock_after_fork(&holder);
  cycle.is_last = false;
}

bool cycle_is_one_of_many(void) {
  const struct schedule_plan *plan = &options.schedule;
  return plan->active && !plan->accumulate && plan->repeat != 1;
}

struct file_name cycle_file_name(struct word pattern) {
  return (struct file_name){.pattern = pattern,
                            .step = options.schedule.active ? cycle.end_step : cycle.step,
                            .is_one_of_cycles = cycle_is_one_of_many()};
}

struct profile_steps cycle_steps(void) {
  if (!options.schedule.active || !cycle.is_kept) return (struct profile_steps){0};
  uint64_t end = cycle.end_step, first_active = end - options.schedule.active;
  uint64_t latest = max_u64(min_u64(cycle.step, end), first_active) - first_active;
  return (struct profile_steps){true, cycle.first_step, cycle.earlier_steps + latest};
}
