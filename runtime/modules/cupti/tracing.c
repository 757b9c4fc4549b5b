/* Starts and stops PROF_GPU=1. */
#include "tracing.h"

#include <cupti_version.h>
#include <stdio.h>
#include <time.h>

#include "library.h"

enum { FLUSH_PERIOD_MS = 100, VERSION_OF_CUDA_12_1 = 18 };

/* CUPTI_CB_DOMAIN_STATE and its fatal error, which the headers of CUDA 12.1 lack. */
#define STATE_DOMAIN ((CUpti_CallbackDomain)6)
enum { FATAL_ERROR = 1 };
struct state_data {
  CUptiResult result;
  const char *message;
};

const struct activity_host *host;
struct cupti_calls cupti_calls;
CUpti_SubscriberHandle subscriber;
atomic_bool is_stopped;

static atomic_bool restarts_at_next_call;
static uint64_t clock_offset_ns;

static uint64_t read_clock(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return (uint64_t)now.tv_sec * NS_PER_SECOND + (uint64_t)now.tv_nsec;
}

/* CUPTI's own clock is CLOCK_REALTIME, which can be set back. This one cannot, but starts out equal
 * to it, for the sake of any other tool that reads records. */
uint64_t tracing_now_ns(void) { return read_clock(CLOCK_MONOTONIC) + clock_offset_ns; }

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
           "CUPTI gave %s (%d); check that the driver is as new as CUPTI, and sees a GPU", name,
           error);
  return message;
}

/* CUPTI shuts itself down after this. */
static void observe_fatal_error(const struct state_data *error) {
  char cause[256];
  snprintf(cause, sizeof cause, "CUPTI failed with error %d (%s)", error->result,
           error->message ? error->message : "no details");
  is_stopped = true;
  host->interrupted(cause);
}

/* A forked child has CUPTI's callbacks, but not the thread that delivers its records, and a flush
 * would wait for that for ever. The end of a CUDA call is where cuptiFinalize is meant to go. */
static void restart_in_child(CUpti_CallbackDomain domain, const CUpti_CallbackData *call) {
  if ((domain != CUPTI_CB_DOMAIN_DRIVER_API && domain != CUPTI_CB_DOMAIN_RUNTIME_API) ||
      call->callbackSite != CUPTI_API_EXIT || !atomic_exchange(&restarts_at_next_call, false))
    return;
  cupti_calls.finalize();
  host->restart();
}

static void CUPTIAPI observe(void *unused, CUpti_CallbackDomain domain, CUpti_CallbackId id,
                             const void *data) {
  (void)unused;
  if (is_stopped)
    restart_in_child(domain, data);
  else if (domain != STATE_DOMAIN)
    calls_observe(domain, id, data);
  else if (id == FATAL_ERROR)
    observe_fatal_error(data);
}

static CUptiResult enable(void) {
  static const CUpti_CallbackDomain domains[] = {
      CUPTI_CB_DOMAIN_DRIVER_API, CUPTI_CB_DOMAIN_RUNTIME_API, CUPTI_CB_DOMAIN_RESOURCE};
  /* CUPTI_ACTIVITY_KIND_KERNEL would run the kernels one at a time. */
  static const CUpti_ActivityKind kinds[] = {
      CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, CUPTI_ACTIVITY_KIND_MEMCPY,
      CUPTI_ACTIVITY_KIND_MEMCPY2, CUPTI_ACTIVITY_KIND_MEMSET};
  CUptiResult error = CUPTI_FUNCTION(cuptiActivityRegisterTimestampCallback)(tracing_now_ns);
  if (!error) error = CUPTI_FUNCTION(cuptiActivityRegisterCallbacks)(buffers_give, buffers_take);
  CUPTI_FUNCTION(cuptiEnableDomain)(1, subscriber, STATE_DOMAIN); /* an old CUPTI refuses it */
  for (size_t i = 0; !error && i < LENGTH_OF(domains); i++)
    error = CUPTI_FUNCTION(cuptiEnableDomain)(1, subscriber, domains[i]);
  for (size_t i = 0; !error && i < LENGTH_OF(kinds); i++)
    error = CUPTI_FUNCTION(cuptiActivityEnable)(kinds[i]);
  /* Full buffers then come promptly, so that they take little memory. */
  if (!error) CUPTI_FUNCTION(cuptiActivityFlushPeriod)(FLUSH_PERIOD_MS);
  return error;
}

static const char *start(const struct activity_host *runtime) {
  const char *failure = cupti_load_driver();
  if (failure || (failure = cupti_load())) return failure;

  /* Records grow at their ends, so those of an older CUPTI may lack what is read. */
  uint32_t version = 0;
  CUptiResult error = CUPTI_FUNCTION(cuptiGetVersion)(&version);
  if (error) return explain(error);
  if (version < VERSION_OF_CUDA_12_1)
    return "this CUPTI is too old; install that of CUDA 12.1 or later";

  host = runtime;
  cupti_calls = (struct cupti_calls){
      CUPTI_FUNCTION(cuptiActivityFlushAll), CUPTI_FUNCTION(cuptiActivityGetNextRecord),
      CUPTI_FUNCTION(cuptiActivityGetNumDroppedRecords), CUPTI_FUNCTION(cuptiGetCallbackState),
      CUPTI_FUNCTION(cuptiFinalize)};
  clock_offset_ns = read_clock(CLOCK_REALTIME) - read_clock(CLOCK_MONOTONIC);
  /* This comes first: if another tool has subscribed, nothing of its must be changed. */
  error = CUPTI_FUNCTION(cuptiSubscribe)(&subscriber, observe, NULL);
  if (error) return explain(error);
  is_stopped = false;
  if (!(error = enable())) return NULL;
  is_stopped = true;
  CUPTI_FUNCTION(cuptiUnsubscribe)(subscriber);
  return explain(error);
}

static bool awaits_records(void) { return buffers_are_lent() || origins_miss_records(); }

static void stop_in_child(bool may_restart) {
  restarts_at_next_call = may_restart && (restarts_at_next_call || !is_stopped);
  is_stopped = true;
}

EXPORTED const struct activity_module prof_activity = {start, flushing_collect, awaits_records,
                                                       stop_in_child, tracing_now_ns};
