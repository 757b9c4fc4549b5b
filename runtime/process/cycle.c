#include "process/cycle.h"

#include "base/system.h"
#include "config/options.h"

enum { PATIENCE_NAPS = 5 * SYSTEM_NAPS_PER_SECOND };

struct cycle cycle;
static _Atomic pid_t holder;

bool cycle_lock(void) {
  pid_t self = system_thread_id();
  for (unsigned attempt = 0; attempt < PATIENCE_NAPS; attempt++) {
    pid_t other = 0;
    if (atomic_compare_exchange_strong(&holder, &other, self)) return true;
    if (other == self) break;
    system_nap(attempt);
  }
  return false;
}

void cycle_unlock(void) {
  atomic_compare_exchange_strong(&holder, &(pid_t){system_thread_id()}, 0);
}

void cycle_forget_lock(void) { STORE_RELAXED(holder, 0); }

bool cycle_is_one_of_many(void) {
  const struct schedule_plan *plan = &options.schedule;
  return plan->active && !plan->accumulate && plan->repeat != 1;
}

struct file_name cycle_file_name(struct word pattern) {
  return (struct file_name){pattern, options.schedule.active ? cycle.end_step : cycle.step,
                            cycle_is_one_of_many()};
}

struct profile_steps cycle_steps(void) {
  if (!options.schedule.active || !cycle.is_kept) return (struct profile_steps){0};
  return (struct profile_steps){true, cycle.first_step, cycle.kept_steps};
}
