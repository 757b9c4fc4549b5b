// A test double for CUPTI's range profiler on a GH100. It ends the test, with status 70, at a call
// that is out of order. The host API is the real library's, but for evaluation, which needs real
// counters. These variables steer it:
//   SIMULATED_FAILURE=FUNCTION:ERROR   that function returns that error
//   SIMULATED_FAULT=dropped|empty|endless
//   SIMULATED_VALUES="1.5 nan"         the metrics' values; the rest are 12.5
#include <cerrno>
#include <cfenv>
#include <clocale>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <unistd.h>

#include <cupti_profiler_host.h>
#include <cupti_range_profiler.h>
#include <cupti_target.h>

#ifndef TOOLKIT
#define TOOLKIT "/usr/local/cuda"
#endif

enum class Stage {
  Disabled,
  Enabled,
  Sized,
  HasImage,
  Ready,
  Started,
  Pushed,
  Popped,
  Submitted,
  Decoded
};
constexpr size_t AvailabilitySize = 24, CounterDataSize = 64;
constexpr uint8_t Mark = 0x5a;

struct CUpti_RangeProfiler_Object {
  Stage Now;
  CUcontext Context;
  uint8_t *CounterData;
  size_t Metrics, PassesNeeded, PassesDone;
};
static CUpti_RangeProfiler_Object Profiler;
static pid_t InitialisedProcess;

static void require(bool Holds, const char *Function, const char *Rule) {
  if (Holds) return;
  std::fprintf(stderr, "simulator: %s needs %s\n", Function, Rule);
  _exit(70);
}
#define NEED(Condition) require(Condition, __func__, #Condition)

static void *openReal(const char *Name) {
  for (const char *Folder : {TOOLKIT "/lib64/", TOOLKIT "/extras/CUPTI/lib64/"})
    if (void *Library = dlopen((std::string(Folder) + Name).c_str(), RTLD_NOW | RTLD_DEEPBIND))
      return Library;
  return nullptr;
}

static void *real(const char *Function) {
  static void *Host = openReal("libnvperf_host.so"), *Cupti = openReal("libcupti.so");
  NEED(Host && Cupti);
  return dlsym(Cupti, Function);
}
#define REAL(Function) (reinterpret_cast<decltype(Function) *>(real(#Function)))

static bool hasFault(const char *Name) {
  const char *Fault = std::getenv("SIMULATED_FAULT");
  return Fault && std::strcmp(Fault, Name) == 0;
}

// Disturbs what a real library might, and returns the error that the test asked for.
static CUptiResult beginCall(const char *Function) {
  errno = ENOENT;
  std::feraiseexcept(FE_INVALID);
  require(!InitialisedProcess || InitialisedProcess == getpid(), Function, "the first process");
  const char *Failure = std::getenv("SIMULATED_FAILURE");
  size_t Size = std::strlen(Function);
  if (!Failure || std::strncmp(Failure, Function, Size) != 0 || Failure[Size] != ':')
    return CUPTI_SUCCESS;
  return static_cast<CUptiResult>(std::atoi(Failure + Size + 1));
}

static CUcontext liveContext() {
  CUcontext Context = nullptr;
  CUdevice Device;
  NEED(cuCtxGetCurrent(&Context) == CUDA_SUCCESS && cuCtxGetDevice(&Device) == CUDA_SUCCESS);
  return Context;
}

#define BEGIN(Type)                                                                                \
  NEED(P->structSize == Type##_STRUCT_SIZE && !P->pPriv);                                          \
  if (CUptiResult Error = beginCall(__func__)) return Error

// A step of the session, which must come on its context and at the right stage.
#define STEP(Type, From, To)                                                                       \
  NEED(P->pRangeProfilerObject == &Profiler && liveContext() == Profiler.Context);                 \
  NEED(From);                                                                                      \
  BEGIN(Type);                                                                                     \
  Profiler.Now = To
#define AT(Name) (Profiler.Now == Stage::Name)

CUptiResult cuptiProfilerInitialize(CUpti_Profiler_Initialize_Params *P) {
  BEGIN(CUpti_Profiler_Initialize_Params);
  liveContext(); // or the real one would initialise the driver
  InitialisedProcess = getpid();
  return CUPTI_SUCCESS;
}

CUptiResult cuptiDeviceGetChipName(CUpti_Device_GetChipName_Params *P) {
  BEGIN(CUpti_Device_GetChipName_Params);
  CUdevice Device = -1;
  NEED(InitialisedProcess && cuCtxGetDevice(&Device) == CUDA_SUCCESS);
  NEED(P->deviceIndex == static_cast<size_t>(Device));
  P->pChipName = "GH100";
  return CUPTI_SUCCESS;
}

CUptiResult cuptiProfilerGetCounterAvailability(CUpti_Profiler_GetCounterAvailability_Params *P) {
  BEGIN(CUpti_Profiler_GetCounterAvailability_Params);
  NEED(InitialisedProcess && AT(Disabled) && P->ctx == liveContext());
  if (P->pCounterAvailabilityImage) {
    NEED(P->counterAvailabilityImageSize == AvailabilitySize);
    std::memset(P->pCounterAvailabilityImage, Mark, AvailabilitySize);
  }
  P->counterAvailabilityImageSize = AvailabilitySize;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiProfilerHostInitialize(CUpti_Profiler_Host_Initialize_Params *P) {
  BEGIN(CUpti_Profiler_Host_Initialize_Params);
  NEED(P->pCounterAvailabilityImage && P->pCounterAvailabilityImage[AvailabilitySize - 1] == Mark);
  P->pCounterAvailabilityImage = nullptr;
  return REAL(cuptiProfilerHostInitialize)(P);
}

#define FORWARD(Name)                                                                              \
  CUptiResult cuptiProfilerHost##Name(CUpti_Profiler_Host_##Name##_Params *P) {                    \
    BEGIN(CUpti_Profiler_Host_##Name##_Params);                                                    \
    return REAL(cuptiProfilerHost##Name)(P);                                                       \
  }
FORWARD(Deinitialize)
FORWARD(ConfigAddMetrics)
FORWARD(GetConfigImageSize)
FORWARD(GetConfigImage)
FORWARD(GetNumOfPasses)

CUptiResult cuptiRangeProfilerEnable(CUpti_RangeProfiler_Enable_Params *P) {
  BEGIN(CUpti_RangeProfiler_Enable_Params);
  NEED(InitialisedProcess && AT(Disabled) && P->ctx == liveContext());
  Profiler = {Stage::Enabled, P->ctx, nullptr, 0, 0, 0};
  P->pRangeProfilerObject = &Profiler;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiRangeProfilerGetCounterDataSize(CUpti_RangeProfiler_GetCounterDataSize_Params *P) {
  STEP(CUpti_RangeProfiler_GetCounterDataSize_Params, AT(Enabled), Stage::Sized);
  NEED(P->pMetricNames && P->maxNumOfRanges && P->maxNumRangeTreeNodes >= P->maxNumOfRanges);
  Profiler.Metrics = P->numMetrics;
  P->counterDataSize = CounterDataSize;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiRangeProfilerCounterDataImageInitialize(
    CUpti_RangeProfiler_CounterDataImage_Initialize_Params *P) {
  STEP(CUpti_RangeProfiler_CounterDataImage_Initialize_Params, AT(Sized), Stage::HasImage);
  NEED(P->counterDataSize == CounterDataSize);
  Profiler.CounterData = P->pCounterData;
  std::memset(P->pCounterData, Mark, CounterDataSize);
  return CUPTI_SUCCESS;
}

CUptiResult cuptiRangeProfilerSetConfig(CUpti_RangeProfiler_SetConfig_Params *P) {
  STEP(CUpti_RangeProfiler_SetConfig_Params, AT(HasImage), Stage::Ready);
  NEED(P->pCounterDataImage == Profiler.CounterData && P->counterDataImageSize == CounterDataSize);
  NEED(P->range == CUPTI_UserRange && P->replayMode == CUPTI_UserReplay && P->maxRangesPerPass);
  NEED(P->minNestingLevel == 1 && P->numNestingLevels == 1 && P->passIndex == 0);
  CUpti_Profiler_Host_GetNumOfPasses_Params Count = {
      CUpti_Profiler_Host_GetNumOfPasses_Params_STRUCT_SIZE, nullptr, P->configSize,
      const_cast<uint8_t *>(P->pConfig), 0};
  NEED(REAL(cuptiProfilerHostGetNumOfPasses)(&Count) == CUPTI_SUCCESS);
  Profiler.PassesNeeded = hasFault("endless") ? SIZE_MAX : Count.numOfPasses;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiRangeProfilerStart(CUpti_RangeProfiler_Start_Params *P) {
  STEP(CUpti_RangeProfiler_Start_Params, AT(Ready), Stage::Started);
  return CUPTI_SUCCESS;
}

CUptiResult cuptiRangeProfilerPushRange(CUpti_RangeProfiler_PushRange_Params *P) {
  STEP(CUpti_RangeProfiler_PushRange_Params, AT(Started), Stage::Pushed);
  NEED(P->pRangeName && *P->pRangeName);
  return CUPTI_SUCCESS;
}

CUptiResult cuptiRangeProfilerPopRange(CUpti_RangeProfiler_PopRange_Params *P) {
  NEED(AT(Pushed));
  Profiler.Now = Stage::Popped; // even if the call fails
  STEP(CUpti_RangeProfiler_PopRange_Params, true, Stage::Popped);
  Profiler.PassesDone++;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiRangeProfilerStop(CUpti_RangeProfiler_Stop_Params *P) {
  NEED(AT(Started) || AT(Popped));
  Profiler.Now = Stage::Ready; // even if the call fails
  bool IsLast = Profiler.PassesDone >= Profiler.PassesNeeded;
  STEP(CUpti_RangeProfiler_Stop_Params, true, IsLast ? Stage::Submitted : Stage::Ready);
  P->passIndex = Profiler.PassesDone;
  P->targetNestingLevel = 1;
  P->isAllPassSubmitted = IsLast;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiRangeProfilerDecodeData(CUpti_RangeProfiler_DecodeData_Params *P) {
  STEP(CUpti_RangeProfiler_DecodeData_Params, AT(Submitted), Stage::Decoded);
  P->numOfRangeDropped = hasFault("dropped");
  return CUPTI_SUCCESS;
}

CUptiResult cuptiRangeProfilerGetCounterDataInfo(CUpti_RangeProfiler_GetCounterDataInfo_Params *P) {
  BEGIN(CUpti_RangeProfiler_GetCounterDataInfo_Params);
  NEED(AT(Decoded) && P->pCounterDataImage == Profiler.CounterData);
  P->numTotalRanges = !hasFault("empty");
  return CUPTI_SUCCESS;
}

CUptiResult
cuptiProfilerHostEvaluateToGpuValues(CUpti_Profiler_Host_EvaluateToGpuValues_Params *P) {
  BEGIN(CUpti_Profiler_Host_EvaluateToGpuValues_Params);
  NEED(AT(Decoded) && P->pHostObject && P->rangeIndex == 0 && P->numMetrics == Profiler.Metrics);
  NEED(P->pCounterDataImage == Profiler.CounterData && P->counterDataImageSize == CounterDataSize);
  static locale_t Plain = newlocale(LC_ALL_MASK, "C", nullptr);
  char *Next = std::getenv("SIMULATED_VALUES");
  for (size_t I = 0; I < P->numMetrics; ++I)
    P->pMetricValues[I] = Next && *Next ? strtod_l(Next, &Next, Plain) : 12.5;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiRangeProfilerDisable(CUpti_RangeProfiler_Disable_Params *P) {
  STEP(CUpti_RangeProfiler_Disable_Params,
       !AT(Disabled) && !AT(Started) && !AT(Pushed) && !AT(Popped), Stage::Disabled);
  return CUPTI_SUCCESS;
}
