#include "process/cycle.h"

#include "base/wait.h"
#include "config/options.h"

struct cycle cycle;
static lock holder;

bool cycle_lock(void) { return lock_take(&holder, 5L * NS_PER_SECOND); }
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
  return (struct profile_steps){true, cycle.first_step, cycle.kept_steps};
}
