/* A test double for CUPTI's callbacks and activity records, over the simulated driver. Records come
 * late and out of order. SIMULATED_CUPTI=held acts as if another tool had subscribed, and
 * SIMULATED_CUPTI=drops loses every third record. */
#include <cupti.h>
#include <stdlib.h>
#include <string.h>

#include "simulator.h"

enum { RECORDS_HELD_BACK = 1000 };

union record {
  CUpti_Activity any;
  CUpti_ActivityKernel9 kernel;
  CUpti_ActivityMemcpy5 copy;
};

static CUpti_CallbackFunc subscriber;
static CUpti_BuffersCallbackRequestFunc request_buffer;
static CUpti_BuffersCallbackCompleteFunc complete_buffer;
static bool is_domain_on[CUPTI_CB_DOMAIN_SIZE], is_kind_on[CUPTI_ACTIVITY_KIND_COUNT];

static pthread_mutex_t records_lock = PTHREAD_MUTEX_INITIALIZER;
static union record held[RECORDS_HELD_BACK];
static size_t held_count;
static _Atomic size_t dropped;

static bool acts_as(const char *behaviour) {
  const char *chosen = getenv("SIMULATED_CUPTI");
  return chosen && strcmp(chosen, behaviour) == 0;
}

static void call_subscriber(CUpti_CallbackDomain domain, CUpti_CallbackId id, const void *data) {
  bool was_in_callback = is_in_callback;
  is_in_callback = true;
  if (is_domain_on[domain]) subscriber(NULL, domain, id, data);
  is_in_callback = was_in_callback;
}

static CUpti_CallbackId id_of(const char *name) {
#define FUNCTION(name) {#name, CUPTI_DRIVER_TRACE_CBID_##name}
  static const struct {
    const char *name;
    CUpti_CallbackId id;
  } functions[] = {FUNCTION(cuLaunchKernel),          FUNCTION(cuGraphLaunch),
                   FUNCTION(cuMemAlloc_v2),           FUNCTION(cuMemFree_v2),
                   FUNCTION(cuMemcpyHtoDAsync_v2),    FUNCTION(cuCtxSynchronize),
                   FUNCTION(cuStreamBeginCapture_v2), FUNCTION(cuStreamEndCapture)};
  for (size_t i = 0; i < sizeof functions / sizeof *functions; i++)
    if (strcmp(functions[i].name, name) == 0) return functions[i].id;
  return CUPTI_DRIVER_TRACE_CBID_INVALID;
}

static void on_call(const struct call *call, bool is_exit, CUresult result) {
  CUpti_CallbackId id = id_of(call->name);
  if (id == CUPTI_DRIVER_TRACE_CBID_INVALID) return;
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

/* Needs the lock. The latest record comes first. */
static void deliver(void) {
  while (held_count) {
    uint8_t *buffer;
    size_t size, most, used = 0;
    request_buffer(&buffer, &size, &most);
    for (; held_count && used + sizeof *held <= size; used += sizeof *held)
      memcpy(buffer + used, &held[--held_count], sizeof *held);
    complete_buffer(NULL, 0, buffer, size, used);
  }
}

static void on_work(const struct work *work, CUstream stream, uint64_t start, uint64_t end) {
  static _Atomic unsigned made;
  union record record;
  if (work->kernel)
    record.kernel = (CUpti_ActivityKernel9){.kind = CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL,
                                            .name = work->kernel->name,
                                            .start = start,
                                            .end = end,
                                            .deviceId = (uint32_t)stream->context->device,
                                            .streamId = stream->id,
                                            .correlationId = work->correlation};
  else if (work->copied_bytes)
    record.copy = (CUpti_ActivityMemcpy5){.kind = CUPTI_ACTIVITY_KIND_MEMCPY,
                                          .bytes = work->copied_bytes,
                                          .start = start,
                                          .end = end,
                                          .deviceId = (uint32_t)stream->context->device,
                                          .streamId = stream->id,
                                          .correlationId = work->correlation};
  else
    return;
  if (!is_kind_on[record.any.kind]) return;
  if (++made % 3 == 0 && acts_as("drops")) {
    dropped++;
    return;
  }
  pthread_mutex_lock(&records_lock);
  held[held_count++] = record;
  if (held_count == RECORDS_HELD_BACK) deliver();
  pthread_mutex_unlock(&records_lock);
}

EXPORTED CUptiResult cuptiGetVersion(uint32_t *version) {
  *version = CUPTI_API_VERSION;
  return CUPTI_SUCCESS;
}

EXPORTED CUptiResult cuptiGetTimestamp(uint64_t *timestamp) {
  *timestamp = now_ns();
  return CUPTI_SUCCESS;
}

EXPORTED CUptiResult cuptiSubscribe(CUpti_SubscriberHandle *handle, CUpti_CallbackFunc callback,
                                    void *data) {
  static const struct tracer tracer = {on_call, on_work, on_destroy};
  if (subscriber || acts_as("held")) return CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED;
  *handle = data;
  subscriber = callback;
  simulator_tracer = &tracer;
  return CUPTI_SUCCESS;
}

EXPORTED CUptiResult cuptiEnableDomain(uint32_t enable, CUpti_SubscriberHandle handle,
                                       CUpti_CallbackDomain domain) {
  (void)handle;
  is_domain_on[domain] = enable;
  return CUPTI_SUCCESS;
}

EXPORTED CUptiResult cuptiActivityRegisterCallbacks(CUpti_BuffersCallbackRequestFunc request,
                                                    CUpti_BuffersCallbackCompleteFunc complete) {
  request_buffer = request;
  complete_buffer = complete;
  return CUPTI_SUCCESS;
}

EXPORTED CUptiResult cuptiActivityEnable(CUpti_ActivityKind kind) {
  if (kind == CUPTI_ACTIVITY_KIND_KERNEL) violation(__func__, "serialised the device");
  is_kind_on[kind] = true;
  return complete_buffer ? CUPTI_SUCCESS : CUPTI_ERROR_INVALID_OPERATION;
}

EXPORTED CUptiResult cuptiActivityFlushPeriod(uint32_t milliseconds) {
  return milliseconds ? CUPTI_SUCCESS : CUPTI_ERROR_INVALID_PARAMETER;
}

static void report_unfinished(const struct work *work, CUstream stream) {
  on_work(work, stream, 0, 0);
}

EXPORTED CUptiResult cuptiActivityFlushAll(uint32_t flags) {
  if (is_in_callback) violation(__func__, "flushed from a callback");
  if (flags & CUPTI_ACTIVITY_FLAG_FLUSH_FORCED) simulator_visit_unreported(report_unfinished);
  pthread_mutex_lock(&records_lock);
  deliver();
  pthread_mutex_unlock(&records_lock);
  return CUPTI_SUCCESS;
}

EXPORTED CUptiResult cuptiActivityGetNextRecord(uint8_t *buffer, size_t used,
                                                CUpti_Activity **record) {
  uint8_t *next = *record ? (uint8_t *)*record + sizeof(union record) : buffer;
  *record = (CUpti_Activity *)next;
  return next < buffer + used ? CUPTI_SUCCESS : CUPTI_ERROR_MAX_LIMIT_REACHED;
}

EXPORTED CUptiResult cuptiActivityGetNumDroppedRecords(CUcontext context, uint32_t stream,
                                                       size_t *count) {
  *count = atomic_exchange(&dropped, 0);
  return context || stream ? CUPTI_ERROR_INVALID_PARAMETER : CUPTI_SUCCESS;
}
