#include "metrics_session.h"

#include <errno.h>
#include <stdlib.h>

#include <cupti_profiler_target.h>
#include <cupti_range_profiler.h>
#include <cupti_target.h>

#include "metrics_failure.h"
#include "metrics_host.h"

#define PARAMETERS(type, name, ...) type name = {.structSize = type##_STRUCT_SIZE, __VA_ARGS__}
#define PROFILER_PARAMETERS(type, name, ...)                                                       \
  PARAMETERS(type, name, .pRangeProfilerObject = session.profiler, __VA_ARGS__)

/* The label is not given to CUPTI, which limits a name's length and reads '/' as nesting. */
#define RANGE_NAME "prof"

/* CUPTI has the last word on the number of passes, but the program's loop must end. */
enum { SPARE_PASSES = 8 };

static struct session {
  struct metrics_plan plan;
  struct metrics_image counter_data;
  CUpti_RangeProfiler_Object *profiler;
  bool is_started, is_pushed;
  size_t passes;
} session;

/* It is never deinitialised, since other users of CUPTI in the process may rely on it. */
static bool initialise_cupti(struct hw_failure *failure) {
  static bool is_initialised;
  PARAMETERS(CUpti_Profiler_Initialize_Params, initialise, .pPriv = NULL);
  if (!is_initialised) is_initialised = METRICS_CALL(cuptiProfilerInitialize, &initialise, failure);
  return is_initialised;
}

static bool make_plan(CUcontext context, CUdevice device, struct hw_failure *failure) {
  PARAMETERS(CUpti_Device_GetChipName_Params, chip, .deviceIndex = (size_t)device);
  PARAMETERS(CUpti_Profiler_GetCounterAvailability_Params, availability, .ctx = context);
  if (!METRICS_CALL(cuptiDeviceGetChipName, &chip, failure) ||
      !METRICS_CALL(cuptiProfilerGetCounterAvailability, &availability, failure))
    return false;

  /* The first call gave the size. */
  struct metrics_image image;
  if (!metrics_image_allocate(&image, availability.counterAvailabilityImageSize, failure))
    return false;
  availability.pCounterAvailabilityImage = image.bytes;
  bool is_made = METRICS_CALL(cuptiProfilerGetCounterAvailability, &availability, failure) &&
                 metrics_plan_make(&session.plan, chip.pChipName, image.bytes, failure);
  free(image.bytes);
  return is_made;
}

static bool enable(CUcontext context, struct hw_failure *failure) {
  PARAMETERS(CUpti_RangeProfiler_Enable_Params, enabling, .ctx = context);
  if (!METRICS_CALL(cuptiRangeProfilerEnable, &enabling, failure)) return false;
  session.profiler = enabling.pRangeProfilerObject;
  return true;
}

static bool make_counter_data(struct hw_failure *failure) {
  PROFILER_PARAMETERS(CUpti_RangeProfiler_GetCounterDataSize_Params, size,
                      .pMetricNames = (const char **)session.plan.names,
                      .numMetrics = session.plan.count, .maxNumOfRanges = 1,
                      .maxNumRangeTreeNodes = 1);
  if (!METRICS_CALL(cuptiRangeProfilerGetCounterDataSize, &size, failure)) return false;
  if (!metrics_image_allocate(&session.counter_data, size.counterDataSize, failure)) return false;
  PROFILER_PARAMETERS(CUpti_RangeProfiler_CounterDataImage_Initialize_Params, image,
                      .counterDataSize = session.counter_data.size,
                      .pCounterData = session.counter_data.bytes);
  return METRICS_CALL(cuptiRangeProfilerCounterDataImageInitialize, &image, failure);
}

static bool configure(struct hw_failure *failure) {
  PROFILER_PARAMETERS(CUpti_RangeProfiler_SetConfig_Params, config,
                      .configSize = session.plan.config.size, .pConfig = session.plan.config.bytes,
                      .counterDataImageSize = session.counter_data.size,
                      .pCounterDataImage = session.counter_data.bytes, .range = CUPTI_UserRange,
                      .replayMode = CUPTI_UserReplay, .maxRangesPerPass = 1, .numNestingLevels = 1,
                      .minNestingLevel = 1, .passIndex = 0, .targetNestingLevel = 1);
  return METRICS_CALL(cuptiRangeProfilerSetConfig, &config, failure);
}

bool metrics_session_open(CUcontext context, CUdevice device, char **names, size_t count,
                          struct hw_failure *failure) {
  session.plan = (struct metrics_plan){.names = names, .count = count};
  /* The plan comes first: availability cannot be asked for once the profiler is enabled. */
  return initialise_cupti(failure) && make_plan(context, device, failure) &&
         enable(context, failure) && make_counter_data(failure) && configure(failure);
}

bool metrics_session_begin_pass(struct hw_failure *failure) {
  PROFILER_PARAMETERS(CUpti_RangeProfiler_Start_Params, start, .pPriv = NULL);
  PROFILER_PARAMETERS(CUpti_RangeProfiler_PushRange_Params, push, .pRangeName = RANGE_NAME);
  session.is_started = METRICS_CALL(cuptiRangeProfilerStart, &start, failure);
  session.is_pushed =
      session.is_started && METRICS_CALL(cuptiRangeProfilerPushRange, &push, failure);
  return session.is_pushed;
}

static bool pop_range(struct hw_failure *failure) {
  PROFILER_PARAMETERS(CUpti_RangeProfiler_PopRange_Params, pop, .pPriv = NULL);
  session.is_pushed = false;
  return METRICS_CALL(cuptiRangeProfilerPopRange, &pop, failure);
}

static bool stop_pass(bool *is_last, struct hw_failure *failure) {
  PROFILER_PARAMETERS(CUpti_RangeProfiler_Stop_Params, stop, .pPriv = NULL);
  session.is_started = false;
  if (!METRICS_CALL(cuptiRangeProfilerStop, &stop, failure)) return false;
  *is_last = stop.isAllPassSubmitted;
  return true;
}

bool metrics_session_end_pass(bool *is_last, struct hw_failure *failure) {
  if (!pop_range(failure) || !stop_pass(is_last, failure)) return false;
  if (*is_last || ++session.passes < session.plan.passes + SPARE_PASSES) return true;
  return metrics_fail(failure, EIO,
                      "CUPTI wants more than %zu passes, having planned %zu; make every pass do "
                      "the same work",
                      session.passes, session.plan.passes);
}

bool metrics_session_read(double *values, struct hw_failure *failure) {
  PROFILER_PARAMETERS(CUpti_RangeProfiler_DecodeData_Params, decode, .pPriv = NULL);
  PARAMETERS(CUpti_RangeProfiler_GetCounterDataInfo_Params, info,
             .pCounterDataImage = session.counter_data.bytes,
             .counterDataImageSize = session.counter_data.size);
  if (!METRICS_CALL(cuptiRangeProfilerDecodeData, &decode, failure) ||
      !METRICS_CALL(cuptiRangeProfilerGetCounterDataInfo, &info, failure))
    return false;
  if (decode.numOfRangeDropped || !info.numTotalRanges)
    return metrics_fail(failure, EIO,
                        "CUPTI dropped the range, or saw none; launch the same kernels in every "
                        "pass, on the context that was current at prof_hw_init");
  return metrics_plan_evaluate(&session.plan, session.counter_data, values, failure);
}

void metrics_session_close(void) {
  struct hw_failure ignored; /* the figures, or the first failure, have been reported */
  bool is_last;
  if (session.is_pushed) pop_range(&ignored);
  if (session.is_started) stop_pass(&is_last, &ignored);
  PROFILER_PARAMETERS(CUpti_RangeProfiler_Disable_Params, disable, .pPriv = NULL);
  if (!session.profiler || METRICS_CALL(cuptiRangeProfilerDisable, &disable, &ignored)) {
    metrics_plan_free(&session.plan);
    free(session.counter_data.bytes);
  }
  metrics_session_abandon();
}

/* The images are not freed, since a profiler that is still enabled points to them. */
void metrics_session_abandon(void) { session = (struct session){0}; }
