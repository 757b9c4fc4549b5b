/* Starts and stops PROF_GPU=1. */
#include "tracing.h"

#include <cupti_version.h>
#include <stdio.h>
#include <stdlib.h>

#include "library.h"

enum { FLUSH_PERIOD_MS = 1000 };

const struct activity_host *host;
struct cupti_calls cupti_calls;
atomic_bool is_stopped;

static const char *explain(CUptiResult error) {
  static char message[256];
  if (error == CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED)
    return "another tool holds CUPTI; run outside Nsight and other profilers";
  if (error == CUPTI_ERROR_INSUFFICIENT_PRIVILEGES)
    return "this user may not profile the GPU; ask for CAP_PERFMON, or set the driver's "
           "NVreg_RestrictProfilingToAdminUsers=0";
  const char *name = "an unknown error";
  CUPTI_FUNCTION(cuptiGetResultString)(error, &name);
  snprintf(message, sizeof message,
           "CUPTI gave %s (%d); check that the driver is as new as CUDA " CUDA_MAJOR_VERSION
           ", and sees a GPU",
           name, error);
  return message;
}

static CUptiResult enable(CUpti_SubscriberHandle subscriber) {
  static const CUpti_CallbackDomain domains[] = {
      CUPTI_CB_DOMAIN_DRIVER_API, CUPTI_CB_DOMAIN_RUNTIME_API, CUPTI_CB_DOMAIN_RESOURCE};
  /* CUPTI_ACTIVITY_KIND_KERNEL would run the kernels one at a time. */
  static const CUpti_ActivityKind kinds[] = {
      CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, CUPTI_ACTIVITY_KIND_MEMCPY,
      CUPTI_ACTIVITY_KIND_MEMCPY2, CUPTI_ACTIVITY_KIND_MEMSET};
  CUptiResult error =
      CUPTI_FUNCTION(cuptiActivityRegisterCallbacks)(records_give_buffer, records_take_buffer);
  for (size_t i = 0; !error && i < LENGTH_OF(domains); i++)
    error = CUPTI_FUNCTION(cuptiEnableDomain)(1, subscriber, domains[i]);
  for (size_t i = 0; !error && i < LENGTH_OF(kinds); i++)
    error = CUPTI_FUNCTION(cuptiActivityEnable)(kinds[i]);
  /* Full buffers then come promptly, while their calls are still remembered. */
  if (!error) CUPTI_FUNCTION(cuptiActivityFlushPeriod)(FLUSH_PERIOD_MS);
  return error;
}

static const char *start(const struct activity_host *runtime) {
  const char *failure = cupti_load_driver();
  if (failure || (failure = cupti_load())) return failure;

  /* Records grow at their ends, so those of an older CUPTI may be shorter than the headers say. */
  uint32_t version = 0;
  CUPTI_FUNCTION(cuptiGetVersion)(&version);
  if (version / 100 < CUPTI_API_VERSION / 100)
    return "this CUPTI is older than the one that profrewrite was built with; build it again";

  host = runtime;
  cupti_calls = (struct cupti_calls){
      CUPTI_FUNCTION(cuptiActivityFlushAll), CUPTI_FUNCTION(cuptiActivityGetNextRecord),
      CUPTI_FUNCTION(cuptiActivityGetNumDroppedRecords), CUPTI_FUNCTION(cuptiGetTimestamp)};
  CUpti_SubscriberHandle subscriber;
  CUptiResult error = CUPTI_FUNCTION(cuptiSubscribe)(&subscriber, calls_observe, NULL);
  if (!error && (error = enable(subscriber))) {
    is_stopped = true;
    CUPTI_FUNCTION(cuptiUnsubscribe)(subscriber);
  }
  return error ? explain(error) : NULL;
}

static void flush_with(uint32_t flags) {
  if (is_stopped) return;
  cupti_calls.flush_all(flags);
  records_count_dropped();
}

static void flush(void) { flush_with(0); }
static atomic_bool has_exit_handler;

static void flush_for_exit(void) {
  has_exit_handler = false;
  flush_with(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
}

/* Exit handlers run in reverse order, so this one runs before cudart and the driver shut down. */
void tracing_flush_at_exit(void) {
  if (first_time(&has_exit_handler)) atexit(flush_for_exit);
}

static void stop(void) { is_stopped = true; }

static uint64_t now_ns(void) {
  uint64_t now = 0;
  cupti_calls.timestamp(&now);
  return now;
}

EXPORTED const struct activity_module prof_activity = {start, flush, origins_await_records, stop,
                                                       now_ns};
