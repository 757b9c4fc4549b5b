/* The profile's functions: their sampled time, and their counted calls. */
#include <time.h>

#include "config/options.h"
#include "features/call_counts/call_counts.h"
#include "features/functions/named_stacks.h"
#include "features/functions/symbolizer.h"
#include "features/sampling/sampling.h"
#include "profile/frames.h"
#include "record/observer.h"

/* After the samples, so that a function takes the name that tells it from its overloads. */
static bool add_counted_calls(struct function_table *table) {
  struct counted_function *counted;
  size_t count, first_called = 0;
  if (!call_counts_read(table->scratch, &counted, &count)) return false;
  while (first_called < count && !counted[first_called].calls) first_called++;
  for (size_t i = 0; first_called < count && i < count; i++) {
    uint32_t index = table_function(table,
                                    (struct profile_function){.name = counted[i].label,
                                                              .has_calls = true,
                                                              .file = counted[i].file,
                                                              .line = counted[i].line},
                                    counted[i].symbol);
    if (index == PROFILE_NONE) return false;
    table->profile->functions[index].calls += counted[i].calls;
    table->profile->functions[index].has_calls = true;
  }
  return true;
}

static bool complete(struct profile *profile, struct scratch *scratch) {
  struct function_table table = {.profile = profile, .scratch = scratch};
  if (sampling_describe(&profile->sampling)) named_stacks_add(&table);
  /* Before an exec, the next program's clock goes on from this one's. */
  profile->sampling.process_ns =
      symbolizer_cpu_ns +
      (profile->run.is_before_exec ? 0 : system_time_ns(CLOCK_PROCESS_CPUTIME_ID));
  return !table.is_out_of_memory && add_counted_calls(&table) && functions_finish(profile, scratch);
}

static void start(void) {
  if (options.sample == SWITCH_ON) symbolizer_find();
}

static void after_fork(void) { symbolizer_cpu_ns = 0; }

struct observer functions_observer = {
    .after_fork = after_fork, .start = start, .complete = complete};
