/* The module's table for hardware metrics. Each entry runs a step of the session on the session's
 * context, and leaves the program's context and floating-point state as they were. */
#include <errno.h>
#include <fenv.h>
#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "metrics_failure.h"
#include "metrics_session.h"

/* By exact name: cuda.h maps some of the plain ones to other versions. */
#define DRIVER(name) ((__typeof__(name) *)cupti_driver_function(#name))

static CUcontext context; /* NULL while no session is open */
static size_t metric_count;

struct visit {
  fenv_t floating_point;
  bool has_pushed;
  CUdevice device;
};

/* Whatever it returns, `leave` must follow. */
static bool enter(struct visit *visit, struct hw_failure *failure) {
  /* CUPTI computes ratios, so a program that traps on 0/0 would die in it. */
  feholdexcept(&visit->floating_point);
  CUcontext current = NULL;
  CUresult result = DRIVER(cuCtxGetCurrent)(&current);
  visit->has_pushed = false;
  if (result == CUDA_SUCCESS && current != context) {
    result = DRIVER(cuCtxPushCurrent_v2)(context);
    visit->has_pushed = result == CUDA_SUCCESS;
  }
  if (result == CUDA_SUCCESS) result = DRIVER(cuCtxGetDevice)(&visit->device);
  return result == CUDA_SUCCESS ||
         metrics_fail(failure, ENODEV,
                      "the CUDA context is destroyed or has failed (error %d); mend any failing "
                      "kernel, and call prof_hw_finalize before a reset and before main returns",
                      (int)result);
}

static bool leave(const struct visit *visit, bool result) {
  CUcontext popped;
  if (visit->has_pushed) DRIVER(cuCtxPopCurrent_v2)(&popped);
  fesetenv(&visit->floating_point);
  return result;
}

static bool use_context(CUcontext current, struct hw_failure *failure) {
  const char *problem = cupti_load_driver();
  if (problem) return metrics_fail(failure, ENODEV, "%s", problem);
  if (!current)
    return metrics_fail(failure, ENODEV,
                        "this thread has no CUDA context; make one, as cudaSetDevice does, before "
                        "prof_hw_init");
  problem = cupti_load();
  if (problem) return metrics_fail(failure, ENOTSUP, "%s", problem);
  context = current;
  return true;
}

static bool open_session(void *current, char **names, size_t count, struct hw_failure *failure) {
  if (!use_context(current, failure)) return false;
  metric_count = count;
  struct visit visit;
  return leave(&visit, enter(&visit, failure) &&
                           metrics_session_open(context, visit.device, names, count, failure));
}

static bool begin_pass(struct hw_failure *failure) {
  struct visit visit;
  return leave(&visit, enter(&visit, failure) && metrics_session_begin_pass(failure));
}

static bool end_pass(bool *is_last, struct hw_failure *failure) {
  struct visit visit;
  return leave(&visit, enter(&visit, failure) && metrics_session_end_pass(is_last, failure));
}

/* Four significant digits, but a large count keeps all of its own. */
static void spell(double number, struct hw_value *value) {
  if (!isfinite(number))
    snprintf(value->text, sizeof value->text, "unknown");
  else if (fabs(number) >= 1e3 && fabs(number) < 1e20)
    snprintf(value->text, sizeof value->text, "%.0f", number);
  else
    snprintf(value->text, sizeof value->text, "%.4g", number);
}

static bool spell_all(const double *numbers, struct hw_value *values, struct hw_failure *failure) {
  locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
  if (!plain) return metrics_fail_for_memory(failure);
  locale_t programs = uselocale(plain);
  for (size_t i = 0; i < metric_count; i++) spell(numbers[i], &values[i]);
  uselocale(programs);
  freelocale(plain);
  return true;
}

static bool read_values(struct hw_value *values, struct hw_failure *failure) {
  double *numbers = malloc(metric_count * sizeof *numbers);
  if (!numbers) return metrics_fail_for_memory(failure);
  for (size_t i = 0; i < metric_count; i++) numbers[i] = NAN;
  struct visit visit;
  bool is_read = enter(&visit, failure) && metrics_session_read(numbers, failure) &&
                 spell_all(numbers, values, failure);
  free(numbers);
  return leave(&visit, is_read);
}

static void close_session(void) {
  if (!context) return;
  struct visit visit;
  struct hw_failure ignored;
  if (enter(&visit, &ignored))
    metrics_session_close();
  else
    metrics_session_abandon();
  leave(&visit, true);
  context = NULL;
}

__attribute__((visibility("default")))
const struct hw_module prof_module_hw = {.open = open_session,
                                         .begin_pass = begin_pass,
                                         .end_pass = end_pass,
                                         .read = read_values,
                                         .close = close_session};
