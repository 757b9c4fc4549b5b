/* What PROF_SCHEDULE asks for, and what that makes of each step. Pure functions. */
#ifndef PROF_CONFIG_SCHEDULE_PLAN_H
#define PROF_CONFIG_SCHEDULE_PLAN_H

#include "base/words.h"

struct schedule_plan {
  uint64_t skip_first, wait, warmup, repeat;
  uint64_t active; /* 0: there is no schedule */
  bool accumulate;
};

/* Returns NULL, or what is wrong with the list; `plan` is then left alone. */
const char *schedule_plan_parse(struct word list, struct schedule_plan *plan);

enum phase { PHASE_OFF, PHASE_WARMUP, PHASE_ACTIVE };

struct place_in_schedule {
  enum phase phase;
  uint64_t first_active, end; /* of the step's cycle, or of the first one while that is to come */
};

/* Steps are numbered from 0. */
struct place_in_schedule schedule_plan_place(const struct schedule_plan *plan, uint64_t step);

#endif
