#include "config/schedule_plan.h"

/* So that no sum of them overflows. */
#define MOST_STEPS (UINT64_MAX / 8)

static const char *parse_item(struct word item, struct schedule_plan *plan) {
  static const char *const keys[] = {"skip_first", "wait", "warmup", "active", "repeat"};
  uint64_t *const counts[] = {&plan->skip_first, &plan->wait, &plan->warmup, &plan->active,
                              &plan->repeat};
  struct word key, value;
  if (!word_split(item, '=', &key, &value)) return "an item has no =";
  if (word_is(key, "accumulate"))
    return word_to_switch(value, &plan->accumulate) ? NULL : "accumulate is not 0 or 1";
  int index = word_find(key, keys, LENGTH_OF(keys));
  if (index < 0) return "it has an unknown key";
  bool is_count = word_to_number(value, counts[index]) && *counts[index] <= MOST_STEPS;
  return is_count ? NULL : "a value is not a number of steps";
}

const char *schedule_plan_parse(struct word list, struct schedule_plan *plan) {
  struct schedule_plan parsed = {.active = 1};
  for (struct word item; word_next_item(&list, &item);) {
    const char *mistake = parse_item(item, &parsed);
    if (mistake) return mistake;
  }
  if (!parsed.active) return "active must be at least 1";
  *plan = parsed;
  return NULL;
}

struct place_in_schedule schedule_plan_place(const struct schedule_plan *plan, uint64_t step) {
  uint64_t length = plan->wait + plan->warmup + plan->active;
  uint64_t cycle = (max_u64(step, plan->skip_first) - plan->skip_first) / length;
  struct place_in_schedule place = {.end = plan->skip_first + (cycle + 1) * length};
  place.first_active = place.end - plan->active;
  if ((plan->repeat && cycle >= plan->repeat) || step < place.first_active - plan->warmup)
    place.phase = PHASE_OFF;
  else
    place.phase = step < place.first_active ? PHASE_WARMUP : PHASE_ACTIVE;
  return place;
}
