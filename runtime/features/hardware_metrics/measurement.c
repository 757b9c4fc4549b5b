/* Keeps the calls to the module in order, whatever the program does. Only the thread that owns the
 * measurement touches it, so there is no lock. */
#include "features/hardware_metrics/measurement.h"

#include "base/standard_error.h"
#include "base/system.h"
#include "base/words.h"
#include "config/options.h"
#include "features/devices/cuda_driver.h"
#include "features/hardware_metrics/results.h"
#include "prof/hw.h"
#include "support/library_watch.h"

#include <stdlib.h>
#include <string.h>

#define DEFAULT_METRICS                                                                            \
  "sm__warps_active.avg.pct_of_peak_sustained_active,"                                             \
  "smsp__cycles_active.avg.pct_of_peak_sustained_elapsed"
#define NO_METRICS "no hardware metrics: "

enum stage { CLOSED, BETWEEN_PASSES, IN_PASS, ALL_SUBMITTED };

static _Atomic pid_t owning_thread;
static _Atomic enum stage stage;
static const struct hw_module *module;
static struct hw_results results;
static struct hw_failure failure;

/* A forked child inherits these, and so can tell that they are not its own. */
static _Atomic pid_t first_process, process_using_cuda;
static atomic_bool was_init_called;

static bool is_owner(void) {
  pid_t owner = LOAD_RELAXED(owning_thread);
  return owner && owner == system_thread_id();
}

/* The module and CUPTI both call the loader, which would clear the program's dlerror. So each call
 * goes through loader_run_aside, and the module makes the session's CUDA context current there. */
struct module_call {
  enum { LOAD, OPEN, BEGIN_PASS, END_PASS, READ, CLOSE } function;
  void *context;
  bool is_done, is_last_pass;
};

static void run_call(void *argument) {
  struct module_call *call = argument;
  if (call->function == LOAD) module = loader_module_table(HW_MODULE_TABLE, "prof_hw_init");
  if (call->function == OPEN)
    call->is_done = module->open(call->context, results.names, results.count, &failure);
  if (call->function == BEGIN_PASS) call->is_done = module->begin_pass(&failure);
  if (call->function == END_PASS) call->is_done = module->end_pass(&call->is_last_pass, &failure);
  if (call->function == READ) call->is_done = module->read(results.values, &failure);
  if (call->function == CLOSE) module->close();
}

static struct module_call call_module(struct module_call call) {
  loader_run_aside(run_call, &call);
  return call;
}

#define CALL_MODULE(...) call_module((struct module_call){.function = __VA_ARGS__})

static void close_module(void) {
  if (stage != CLOSED) CALL_MODULE(CLOSE);
  stage = CLOSED;
}

/* A program that measures in a loop meets the same failure each time, and hears of it once. */
static void give_up(void) {
  static char last_message[sizeof failure.message];
  if (strcmp(last_message, failure.message) != 0) warn(NO_METRICS "%s", failure.message);
  memcpy(last_message, failure.message, sizeof last_message);
  close_module();
}

static void give_up_because(int error, const char *message) {
  failure = (struct hw_failure){.error = error};
  strncat(failure.message, message, sizeof failure.message - 1);
  give_up();
}

static int release_measurement(void) {
  int error = failure.error;
  scratch_free(&results.memory);
  results = (struct hw_results){0};
  failure.error = 0;
  STORE_RELEASE(owning_thread, 0);
  return error;
}

bool hw_is_enabled(void) {
  static const char *const words_for_on[] = {"1", "on", "true", "yes"};
  if (options.hw_metrics.setting != SWITCH_UNSET) return options.hw_metrics.setting == SWITCH_ON;
  const char *value = secure_getenv("ENABLE_METRICS");
  return value && word_find(word_trimmed(value), words_for_on, LENGTH_OF(words_for_on)) >= 0;
}

static int take_measurement(void) {
  static atomic_bool warned_of_fork, warned_of_overlap;
  pid_t user = process_using_cuda, nobody = 0;
  if (user && user != system_process_id()) {
    if (first_time(&warned_of_fork))
      warn(NO_METRICS "CUDA does not work in the child of a process that has used it; fork first");
    return ENODEV;
  }
  if (atomic_compare_exchange_strong(&owning_thread, &nobody, system_thread_id())) return 0;
  if (first_time(&warned_of_overlap))
    warn("prof_hw_init is ignored while another measurement is open; call prof_hw_finalize first");
  return EBUSY;
}

static void open_measurement(const char *label, const char *list) {
  if (!label) {
    give_up_because(EINVAL, "prof_hw_init was given a null label; pass a string");
  } else if (!hw_results_prepare(&results, label, list)) {
    give_up_because(ENOMEM, "out of memory; raise the process's memory limit");
  } else if (!results.count) {
    give_up_because(EINVAL, "prof_hw_init was given an empty list; pass NULL for the defaults");
  } else {
    stage = BETWEEN_PASSES;
    library_watch_poll(false);
    if (!CALL_MODULE(OPEN, cuda_current_context()).is_done) give_up();
    if (failure.error != ENODEV) process_using_cuda = system_process_id();
  }
}

int hw_init(const char *label, const char *metrics) {
  was_init_called = true;
  if (options.hw_metrics.setting == SWITCH_OFF) return ECANCELED;
  int error = take_measurement();
  if (error) return error;
  static atomic_bool has_tried_to_load;
  if (first_time(&has_tried_to_load)) CALL_MODULE(LOAD);
  if (!module) {
    release_measurement();
    return ENOTSUP;
  }
  int saved_errno = errno;
  if (!metrics) metrics = options.hw_metrics.names;
  open_measurement(label, metrics ? metrics : DEFAULT_METRICS);
  if (failure.error) error = release_measurement();
  errno = saved_errno;
  return error;
}

bool hw_needs_pass(void) { return is_owner() && (stage == BETWEEN_PASSES || stage == IN_PASS); }

void hw_begin_pass(void) {
  if (!hw_needs_pass()) return;
  if (stage == IN_PASS)
    give_up_because(EINVAL, "a pass began inside another; call prof_hw_end_pass first");
  else if (CALL_MODULE(BEGIN_PASS).is_done)
    stage = IN_PASS;
  else
    give_up();
}

void hw_end_pass(void) {
  if (!hw_needs_pass()) return;
  struct module_call call;
  results.passes++;
  if (stage != IN_PASS)
    give_up_because(EINVAL, "a pass ended that had not begun; call prof_hw_begin_pass first");
  else if ((call = CALL_MODULE(END_PASS)).is_done)
    stage = call.is_last_pass ? ALL_SUBMITTED : BETWEEN_PASSES;
  else
    give_up();
}

static void read_and_print(FILE *out) {
  if (stage != ALL_SUBMITTED)
    give_up_because(EINVAL, "prof_hw_finalize came before the end of the last pass; repeat the "
                            "work until prof_hw_all_passes_submitted()");
  else if (!CALL_MODULE(READ).is_done)
    give_up();
  else if (!hw_results_print(&results, out))
    give_up_because(EIO, "prof_hw_finalize could not write; give it a stream that takes output");
}

int hw_finalize(FILE *out) {
  if (!is_owner()) return ECANCELED;
  int saved_errno = errno;
  if (stage != CLOSED) read_and_print(out ? out : stderr);
  close_module();
  int error = release_measurement();
  errno = saved_errno;
  return error;
}

__attribute__((constructor(101))) static void note_process(void) {
  first_process = system_process_id();
}

/* CUDA must not be called at exit, so all that can be done is to say why nothing was printed. */
__attribute__((destructor(102))) static void explain_missing_metrics(void) {
  if (stage != CLOSED && process_using_cuda == system_process_id())
    warn(NO_METRICS "a measurement was still open at exit; call prof_hw_finalize on its thread");
  if (options.hw_metrics.setting == SWITCH_ON && !was_init_called &&
      first_process == system_process_id())
    warn("PROF_HW_METRICS had no effect, since the program never called prof_hw_init; put the "
         "replay loop of <prof/hw.h> around the work");
}
