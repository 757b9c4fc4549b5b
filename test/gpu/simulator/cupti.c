/* A test double for CUPTI's subscriber and its callbacks, over the simulated driver. The records
 * are in activity.c. Quotations are from the headers of CUDA 13.0.
 *
 * SIMULATED_CUPTI chooses a misfortune:
 *   held         another tool has subscribed
 *   old          it is that of CUDA 11.6
 *   drops        every third record is dropped
 *   unannounced  every third launch has a record, but no callback
 *   fails        the sixth launch is a fatal error
 *   steps        the system's clock is set back while each kernel runs
 *   slow         it takes a while to tell the state of a callback */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "activity.h"

static _Atomic CUpti_CallbackFunc subscriber;
static atomic_bool is_domain_on[CUPTI_CB_DOMAIN_SIZE];

bool acts_as(const char *behaviour) {
  const char *chosen = getenv("SIMULATED_CUPTI");
  return chosen && strcmp(chosen, behaviour) == 0;
}

static void call_subscriber(CUpti_CallbackDomain domain, CUpti_CallbackId id, const void *data) {
  bool was_in_callback = is_in_callback;
  is_in_callback = true;
  CUpti_CallbackFunc callback = subscriber;
  if (callback && is_domain_on[domain]) callback(NULL, domain, id, data);
  is_in_callback = was_in_callback;
}

static CUpti_CallbackId id_of(const char *name) {
#define FUNCTION(name) {#name, CUPTI_DRIVER_TRACE_CBID_##name}
  static const struct {
    const char *name;
    CUpti_CallbackId id;
  } functions[] = {FUNCTION(cuLaunchKernel),
                   FUNCTION(cuGraphLaunch),
                   FUNCTION(cuMemcpyDtoHAsync_v2),
                   FUNCTION(cuMemAllocHost_v2),
                   FUNCTION(cuStreamSynchronize),
                   FUNCTION(cuModuleLoadData),
                   FUNCTION(cuMemAlloc_v2),
                   FUNCTION(cuMemFree_v2),
                   FUNCTION(cuMemAllocAsync),
                   FUNCTION(cuMemFreeAsync),
                   FUNCTION(cuMemcpyHtoDAsync_v2),
                   FUNCTION(cuCtxSynchronize),
                   FUNCTION(cuCtxGetCurrent),
                   FUNCTION(cuStreamIsCapturing),
                   FUNCTION(cuStreamBeginCapture_v2),
                   FUNCTION(cuStreamEndCapture),
                   FUNCTION(cuDeviceGet)};
  for (size_t i = 0; i < sizeof functions / sizeof *functions; i++)
    if (strcmp(functions[i].name, name) == 0) return functions[i].id;
  return CUPTI_DRIVER_TRACE_CBID_INVALID;
}

/* CUPTI_CBID_STATE_FATAL_ERROR: "When encountered, CUPTI automatically invokes cuptiFinalize()". */
static void fail_fatally(void) {
  call_subscriber(CUPTI_CB_DOMAIN_STATE, CUPTI_CBID_STATE_FATAL_ERROR,
                  &(CUpti_StateData){.notification = {CUPTI_ERROR_OUT_OF_MEMORY, "no memory"}});
  cuptiFinalize();
}

static void on_call(const struct call *call, bool is_exit, CUresult result) {
  static _Thread_local unsigned launches;
  CUpti_CallbackId id = id_of(call->name);
  if (is_exit) activity_let_worker_catch_up();
  if (id == CUPTI_DRIVER_TRACE_CBID_INVALID) return;
  if (id == CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel) {
    launches += !is_exit;
    if (launches % 3 == 0 && acts_as("unannounced")) return;
    if (launches == 6 && !is_exit && acts_as("fails")) fail_fatally();
  }
  call_subscriber(CUPTI_CB_DOMAIN_DRIVER_API, id,
                  &(CUpti_CallbackData){.callbackSite = is_exit ? CUPTI_API_EXIT : CUPTI_API_ENTER,
                                        .functionName = call->name,
                                        .functionParams = call->parameters,
                                        .functionReturnValue = is_exit ? &result : NULL,
                                        .context = call->context,
                                        .correlationId = call->correlation});
}

static void on_destroy(CUcontext context) {
  call_subscriber(CUPTI_CB_DOMAIN_RESOURCE, CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING,
                  &(CUpti_ResourceData){.context = context});
}

EXPORTED CUptiResult cuptiGetVersion(uint32_t *version) {
  *version = acts_as("old") ? 16 : CUPTI_API_VERSION;
  return CUPTI_SUCCESS;
}

/* "Only a single subscriber can be registered at a time." */
EXPORTED CUptiResult cuptiSubscribe(CUpti_SubscriberHandle *handle, CUpti_CallbackFunc callback,
                                    void *data) {
  static const struct tracer tracer = {on_call, activity_begin_record, activity_complete_record,
                                       on_destroy};
  if (subscriber || acts_as("held")) return CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED;
  *handle = data;
  subscriber = callback;
  simulator_tracer = &tracer;
  activity_start_worker();
  return CUPTI_SUCCESS;
}

EXPORTED CUptiResult cuptiUnsubscribe(CUpti_SubscriberHandle handle) {
  (void)handle;
  subscriber = NULL;
  for (int domain = 0; domain < CUPTI_CB_DOMAIN_SIZE; domain++) is_domain_on[domain] = false;
  return CUPTI_SUCCESS;
}

/* "After CUPTI detaches from the process, the process will keep on running with no CUPTI attached
 * to it." */
EXPORTED CUptiResult cuptiFinalize(void) {
  activity_finalize();
  return cuptiUnsubscribe(NULL);
}

EXPORTED CUptiResult cuptiEnableDomain(uint32_t enable, CUpti_SubscriberHandle handle,
                                       CUpti_CallbackDomain domain) {
  (void)handle;
  is_domain_on[domain] = enable;
  return CUPTI_SUCCESS;
}

/* "a subscriber must serialize access to cuptiGetCallbackState". */
EXPORTED CUptiResult cuptiGetCallbackState(uint32_t *is_enabled, CUpti_SubscriberHandle handle,
                                           CUpti_CallbackDomain domain, CUpti_CallbackId id) {
  static atomic_bool is_in_use;
  (void)handle, (void)id;
  if (atomic_exchange(&is_in_use, true)) violation(__func__, "called it on two threads at once");
  if (acts_as("slow")) usleep(20000);
  is_in_use = false;
  *is_enabled = is_domain_on[domain];
  return CUPTI_SUCCESS;
}
