#include "features/sampling/sampling.h"

#include <time.h>

#include "base/standard_error.h"
#include "base/system.h"
#include "config/options.h"
#include "config/run.h"
#include "features/sampling/stacks.h"
#include "features/sampling/timers.h"
#include "record/control.h"
#include "record/observer.h"
#include "record/threads.h"
#include "support/loader.h"
#include "support/preload.h"

enum { ROOM_FOR_SAMPLE = 1536, ROOM_FOR_HANDLER = 4096 };

static bool is_sampling;

/* The time for which recording has been on. While it is on, the clock's reading is to be added. */
static _Atomic uint64_t recorded_cpu_ns, recorded_wall_ns;
static atomic_bool was_recording;

static uint64_t cpu_now(void) { return system_time_ns(CLOCK_PROCESS_CPUTIME_ID) - timers_own_ns(); }
static uint64_t wall_now(void) { return system_time_ns(CLOCK_MONOTONIC); }

static void recording_switched(void) {
  bool is_on = control_is_recording();
  if (atomic_exchange(&was_recording, is_on) == is_on) return;
  recorded_cpu_ns += is_on ? -cpu_now() : cpu_now();
  recorded_wall_ns += is_on ? -wall_now() : wall_now();
}

static void reset(void) {
  stacks_clear();
  recorded_cpu_ns = was_recording ? -cpu_now() : 0;
  recorded_wall_ns = was_recording ? -wall_now() : 0;
}

bool sampling_describe(struct profile_sampling *sampling) {
  if (!is_sampling) return false;
  timers_explain_gaps();
  stacks_warn_if_full();
  uint64_t cpu_ns = recorded_cpu_ns + (was_recording ? cpu_now() : 0);
  *sampling =
      (struct profile_sampling){.rate = options.sample_rate,
                                .cpu_ns = cpu_ns > INT64_MAX ? 0 : cpu_ns,
                                .wall_ns = recorded_wall_ns + (was_recording ? wall_now() : 0)};
  return true;
}

/* A sample may come while the program's own handler is on its signal stack. */
static size_t least_signal_stack(void) {
  return 2 * system_signal_frame_size() + ROOM_FOR_SAMPLE + ROOM_FOR_HANDLER;
}

/* The preloaded library tells of new threads, so with it no thread is needed to look for them. */
static void start_timers(void) {
  is_sampling =
      is_sampling && timers_start(NS_PER_SECOND / options.sample_rate, least_signal_stack());
  if (is_sampling && !loader_preload) timers_follow_threads();
  reset();
}

static void start(void) {
  if (!loader_state)
    warn("PROF_SAMPLE=1 has no effect, since the program is static; link it dynamically");
  else if (!(is_sampling = stacks_start()))
    warn("PROF_SAMPLE=1 has no effect, for want of memory; raise the process's memory limit");
  if (is_sampling) libraries_start();
  was_recording = control_is_recording();
  start_timers();
}

static void module_attached(struct prof_abi_link *link) {
  (void)link;
  recording_switched(); /* the module may have been built with default=off */
}

static uint64_t event(uint32_t event, uint64_t value) {
  if (!is_sampling || event < PRELOAD_THREAD_MADE || !control_is_own_process()) return 0;
  if (event == PRELOAD_THREAD_MADE) timers_take_signal_back();
  if (event == PRELOAD_THREAD_MADE && !value) timers_follow_threads();
  if (event == PRELOAD_THREAD_STARTED) {
    /* This gives it a signal stack, since a fiber's stack may have no room for a sample. */
    threads_attach();
    timers_add_caller();
  }
  if (event == PRELOAD_SIGNAL_STACK) timers_check_signal_stack(value);
  if (event == PRELOAD_RUNTIME_REPLACED) {
    is_sampling = false;
    timers_stop();
  }
  return 0;
}

static bool is_wanted(void) { return options.sample == SWITCH_ON && run_is_chosen(); }

struct observer sampling_observer = {
    .is_wanted = is_wanted,
    .start = start,
    .module_attached = module_attached,
    .event = event,
    .recording_switched = recording_switched,
    .reset = reset,
    .after_fork = start_timers,
};
