// C++ only because cupti_profiler_host.h includes <string>.
#include "metrics_host.h"

#include <cerrno>
#include <cstdlib>

#include <cupti_profiler_host.h>

#include "metrics_failure.h"

#define PARAMETERS(Type, Name)                                                                     \
  Type Name{};                                                                                     \
  (Name).structSize = Type##_STRUCT_SIZE

using Host = CUpti_Profiler_Host_Object;

bool metrics_image_allocate(metrics_image *Image, size_t Size, hw_failure *Failure) {
  *Image = {Size ? static_cast<uint8_t *>(std::calloc(Size, 1)) : nullptr, Size};
  return Image->bytes || !Size || metrics_fail_for_memory(Failure);
}

static Host *openHost(const char *Chip, const uint8_t *Availability, hw_failure *Failure) {
  PARAMETERS(CUpti_Profiler_Host_Initialize_Params, Open);
  Open.profilerType = CUPTI_PROFILER_TYPE_RANGE_PROFILER;
  Open.pChipName = Chip;
  Open.pCounterAvailabilityImage = Availability;
  return METRICS_CALL(cuptiProfilerHostInitialize, &Open, Failure) ? Open.pHostObject : nullptr;
}

static void closeHost(Host *Object) {
  PARAMETERS(CUpti_Profiler_Host_Deinitialize_Params, Close);
  Close.pHostObject = Object;
  if (Object) (void)METRICS_TRY(cuptiProfilerHostDeinitialize, &Close);
}

static CUptiResult addMetrics(Host *Object, char **Names, size_t Count) {
  PARAMETERS(CUpti_Profiler_Host_ConfigAddMetrics_Params, Add);
  Add.pHostObject = Object;
  Add.ppMetricNames = const_cast<const char **>(Names);
  Add.numMetrics = Count;
  return METRICS_TRY(cuptiProfilerHostConfigAddMetrics, &Add);
}

// A host object that has refused a name refuses all that follow, so each try gets its own. Null if
// it fails, with EINVAL if a name is at fault.
static Host *hostWith(char **Names, size_t Count, const char *Chip, const uint8_t *Availability,
                      hw_failure *Failure) {
  Host *Object = openHost(Chip, Availability, Failure);
  if (!Object) return nullptr;
  CUptiResult Result = addMetrics(Object, Names, Count);
  if (metrics_check("cuptiProfilerHostConfigAddMetrics", Result, Failure)) return Object;
  if (Result == CUPTI_ERROR_INVALID_PARAMETER || Result == CUPTI_ERROR_INVALID_METRIC_NAME)
    Failure->error = EINVAL;
  closeHost(Object);
  return nullptr;
}

static bool isMetric(char *Name, const char *Chip, const uint8_t *Availability) {
  hw_failure Ignored;
  Host *Trial = hostWith(&Name, 1, Chip, Availability, &Ignored);
  closeHost(Trial);
  return Trial;
}

// CUPTI minds letter case and the options do not, so a name gets a second try in lower case.
static bool mendName(char *Name, const char *Chip, const uint8_t *Availability,
                     hw_failure *Failure) {
  if (isMetric(Name, Chip, Availability)) return true;
  metrics_fail(Failure, EINVAL,
               "%.200s is not a metric of %s; give a whole name, such as sm__cycles_elapsed.avg, "
               "from `ncu --query-metrics-mode all --chips %s`",
               Name, Chip, Chip);
  for (char *Letter = Name; *Letter; ++Letter)
    if (*Letter >= 'A' && *Letter <= 'Z') *Letter += 'a' - 'A';
  return isMetric(Name, Chip, Availability);
}

static bool makeHost(metrics_plan &Plan, const char *Chip, const uint8_t *Availability,
                     hw_failure *Failure) {
  Plan.host = hostWith(Plan.names, Plan.count, Chip, Availability, Failure);
  if (Plan.host || Failure->error != EINVAL) return Plan.host;

  // CUPTI does not say which name of a list is bad.
  for (size_t I = 0; I < Plan.count; ++I)
    if (!mendName(Plan.names[I], Chip, Availability, Failure)) return false;
  *Failure = {};
  Plan.host = hostWith(Plan.names, Plan.count, Chip, Availability, Failure);
  return Plan.host;
}

static bool makeConfig(metrics_plan &Plan, hw_failure *Failure) {
  PARAMETERS(CUpti_Profiler_Host_GetConfigImageSize_Params, Size);
  Size.pHostObject = Plan.host;
  if (!METRICS_CALL(cuptiProfilerHostGetConfigImageSize, &Size, Failure)) return false;
  if (!metrics_image_allocate(&Plan.config, Size.configImageSize, Failure)) return false;

  PARAMETERS(CUpti_Profiler_Host_GetConfigImage_Params, Image);
  Image.pHostObject = Plan.host;
  Image.configImageSize = Plan.config.size;
  Image.pConfigImage = Plan.config.bytes;
  return METRICS_CALL(cuptiProfilerHostGetConfigImage, &Image, Failure);
}

static bool countPasses(metrics_plan &Plan, hw_failure *Failure) {
  PARAMETERS(CUpti_Profiler_Host_GetNumOfPasses_Params, Count);
  Count.configImageSize = Plan.config.size;
  Count.pConfigImage = Plan.config.bytes;
  if (!METRICS_CALL(cuptiProfilerHostGetNumOfPasses, &Count, Failure)) return false;
  Plan.passes = Count.numOfPasses;
  return true;
}

bool metrics_plan_make(metrics_plan *Plan, const char *Chip, const uint8_t *Availability,
                       hw_failure *Failure) {
  return makeHost(*Plan, Chip, Availability, Failure) && makeConfig(*Plan, Failure) &&
         countPasses(*Plan, Failure);
}

void metrics_plan_free(metrics_plan *Plan) {
  closeHost(Plan->host);
  std::free(Plan->config.bytes);
}

bool metrics_plan_evaluate(const metrics_plan *Plan, metrics_image CounterData, double *Values,
                           hw_failure *Failure) {
  PARAMETERS(CUpti_Profiler_Host_EvaluateToGpuValues_Params, Evaluate);
  Evaluate.pHostObject = Plan->host;
  Evaluate.pCounterDataImage = CounterData.bytes;
  Evaluate.counterDataImageSize = CounterData.size;
  Evaluate.rangeIndex = 0;
  Evaluate.ppMetricNames = const_cast<const char **>(Plan->names);
  Evaluate.numMetrics = Plan->count;
  Evaluate.pMetricValues = Values;
  return METRICS_CALL(cuptiProfilerHostEvaluateToGpuValues, &Evaluate, Failure);
}
