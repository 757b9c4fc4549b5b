/* CUPTI calls this on the program's thread, as each CUDA call begins and ends. No CUDA function may
 * be called from here. */
#include <cupti.h>
#include <fnmatch.h>

#include "call_times.h"
#include "tracing.h"

enum role {
  NOT_YET_KNOWN,
  IGNORED,
  LAUNCHES, /* always gives an activity record, unless it is captured */
  ASKS_FOR_WORK,
  ALLOCATES,
  ALLOCATES_IN_STREAM,
  ALLOCATES_ROWS,
  FREES,
  BEGINS_CAPTURE,
  ENDS_CAPTURE,
};

/* The first match wins. A star at the end covers versions and _ptsz forms. */
static const struct {
  const char *pattern;
  enum role role;
} roles[] = {
    {"*cu*Launch*Kernel*", LAUNCHES}, /* <<<>>> calls __cudaLaunchKernel */
    {"cu*GraphLaunch*", LAUNCHES},
    {"cu*LaunchHostFunc*", IGNORED},
    {"cu*Graph*Node*", IGNORED}, /* it only describes a copy or a fill */
    {"cu*Launch*", ASKS_FOR_WORK},
    {"cu*Memcpy*", ASKS_FOR_WORK},
    {"cu*Memset*", ASKS_FOR_WORK},
    {"cuMemAlloc_v2", ALLOCATES},
    {"cuMemAllocManaged", ALLOCATES},
    {"cuMemAllocAsync*", ALLOCATES_IN_STREAM},
    {"cuMemAllocFromPoolAsync*", ALLOCATES_IN_STREAM},
    {"cuMemCreate", ALLOCATES},
    {"cudaMalloc", ALLOCATES},
    {"cudaMallocManaged", ALLOCATES},
    {"cudaMallocAsync*", ALLOCATES_IN_STREAM},
    {"cudaMallocFromPoolAsync*", ALLOCATES_IN_STREAM},
    {"cuMemAllocPitch_v2", ALLOCATES_ROWS},
    {"cudaMallocPitch", ALLOCATES_ROWS},
    {"cuMemFree_v2", FREES},
    {"cuMemFreeAsync*", FREES},
    {"cuMemRelease", FREES},
    {"cudaFree", FREES},
    {"cudaFreeAsync*", FREES},
    {"cu*StreamBeginCapture*", BEGINS_CAPTURE},
    {"cu*StreamEndCapture*", ENDS_CAPTURE},
    {"cu*StreamDestroy*", ENDS_CAPTURE},
};

/* Within a role, all the functions begin with the same parameters as the one named here. */
typedef cuMemAlloc_v2_params allocation_parameters;
typedef cuMemAllocPitch_v2_params row_parameters;
typedef cuMemFree_v2_params release_parameters;
typedef cuStreamEndCapture_params capture_parameters;

enum { MOST_CALLBACK_IDS = 2048 };

static enum role role_of(bool is_driver, CUpti_CallbackId id, const char *name) {
  static _Atomic uint8_t known[2][MOST_CALLBACK_IDS];
  enum role role = id < MOST_CALLBACK_IDS ? LOAD_RELAXED(known[is_driver][id]) : NOT_YET_KNOWN;
  for (size_t i = 0; !role && i < LENGTH_OF(roles); i++)
    if (fnmatch(roles[i].pattern, name, 0) == 0) role = roles[i].role;
  if (!role) role = IGNORED;
  if (id < MOST_CALLBACK_IDS) STORE_RELAXED(known[is_driver][id], role);
  return role;
}

/* Whether this thread began a capture that may still be going on. What it asks of a stream then
 * only goes into the graph. */
static _Thread_local bool has_begun_capture;
static bool is_capturing_here(void) { return has_begun_capture && host->is_capturing(); }

/* A release is counted as its call begins, before another thread can be given the same address. */
static void observe_entry(enum role role, const CUpti_CallbackData *call) {
  if (role == LAUNCHES || role == ASKS_FOR_WORK)
    origins_remember(call->correlationId, host->origin_here(),
                     role == LAUNCHES && !host->is_capturing());
  else if (role == FREES)
    allocations_remove(((const release_parameters *)call->functionParams)->dptr);
  else if (role == BEGINS_CAPTURE)
    host->capture_begins((uintptr_t)((const capture_parameters *)call->functionParams)->hStream);
}

static void observe_exit(enum role role, const CUpti_CallbackData *call) {
  CUresult result = *(const CUresult *)call->functionReturnValue; /* cudart's numbers agree */
  if (role == LAUNCHES || role == ASKS_FOR_WORK) {
    if (result || is_capturing_here())
      origins_expect_nothing(call->correlationId);
    else
      flushing_arrange_for_exit();
  } else if ((role == ALLOCATES || (role == ALLOCATES_IN_STREAM && !is_capturing_here())) &&
             !result) {
    const allocation_parameters *block = call->functionParams;
    allocations_add(*block->dptr, block->bytesize, call->context);
  } else if (role == ALLOCATES_ROWS && !result) {
    const row_parameters *rows = call->functionParams;
    allocations_add(*rows->dptr, *rows->pPitch * rows->Height, call->context);
  } else if ((role == BEGINS_CAPTURE && result && result != CUDA_ERROR_ILLEGAL_STATE) ||
             (role == ENDS_CAPTURE && result != CUDA_ERROR_STREAM_CAPTURE_WRONG_THREAD)) {
    host->capture_ended((uintptr_t)((const capture_parameters *)call->functionParams)->hStream);
    has_begun_capture &= host->is_capturing();
  } else if (role == BEGINS_CAPTURE) {
    has_begun_capture = true;
  }
}

void calls_observe(CUpti_CallbackDomain domain, CUpti_CallbackId id, const void *data) {
  if (domain == CUPTI_CB_DOMAIN_RESOURCE) {
    if (id == CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING)
      allocations_remove_all_of(((const CUpti_ResourceData *)data)->context);
    return;
  }
  const CUpti_CallbackData *call = data;
  bool is_driver = domain == CUPTI_CB_DOMAIN_DRIVER_API;
  enum role role = role_of(is_driver, id, call->functionName);
  /* The call's time leaves out what is done here. */
  if (role != IGNORED && call->callbackSite == CUPTI_API_ENTER) observe_entry(role, call);
  call_times_observe(is_driver, id, call);
  if (role != IGNORED && call->callbackSite == CUPTI_API_EXIT) observe_exit(role, call);
}
