/* What every call goes through: the driver's states, and the rules for the profiler. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "contexts.h"

enum { MOST_FUNCTIONS = 64, LOADING_US = 2000 };

pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
pthread_cond_t progress = PTHREAD_COND_INITIALIZER;
_Thread_local bool is_in_callback;
const struct tracer *_Atomic simulator_tracer;

static pid_t initialised_process;
static bool is_shut_down;
static _Atomic uint32_t last_correlation;
static struct {
  const char *name;
  int count;
} profilers_calls[MOST_FUNCTIONS];

/* The real driver takes far longer than this to load. */
__attribute__((constructor)) static void load(void) { usleep(LOADING_US); }

void violation(const char *function, const char *what) {
  fprintf(stderr, "simulator: %s: the profiler %s\n", function, what);
  _exit(70);
}

uint64_t now_ns(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

static int *profilers_count(const char *name) {
  int i = 0;
  while (profilers_calls[i].name && strcmp(profilers_calls[i].name, name) != 0) i++;
  profilers_calls[i].name = name;
  return &profilers_calls[i].count;
}

int simulator_calls_by_profiler(const char *name) { return *profilers_count(name); }

/* dladdr is slow, and takes the loader's lock. */
static bool is_in_profiler(const void *address) {
  static _Thread_local struct {
    const void *address;
    bool answer;
  } known[61];
  __auto_type entry = &known[(uintptr_t)address % 61];
  Dl_info library;
  if (entry->address != address) {
    entry->address = address;
    entry->answer = dladdr(address, &library) && (strstr(library.dli_fname, "/libprof") ||
                                                  strstr(library.dli_fname, "/libcupti"));
  }
  return entry->answer;
}

static void check_rules(const struct call *call) {
  if (!call->is_profilers) {
    contexts_check_nothing_borrowed(call->name);
    return;
  }
  if (is_in_callback) violation(call->name, "called the driver from a callback");
  if (is_shut_down) violation(call->name, "called the driver at exit");
  if (initialised_process && initialised_process != getpid())
    violation(call->name, "called the driver in a forked child");
}

struct call begin_call(const char *name, const void *caller, enum need need,
                       const void *parameters) {
  struct call call = {.name = name,
                      .is_profilers = is_in_profiler(caller),
                      .context = contexts_current(),
                      .correlation = ++last_correlation,
                      .parameters = parameters};
  check_rules(&call);
  if (simulator_tracer) simulator_tracer->on_call(&call, false, CUDA_SUCCESS);
  pthread_mutex_lock(&lock);
  if (call.is_profilers) ++*profilers_count(name);

  if (is_shut_down)
    call.error = CUDA_ERROR_DEINITIALIZED;
  else if (need != NEEDS_NOTHING && initialised_process != getpid())
    call.error = CUDA_ERROR_NOT_INITIALIZED;
  else if (need == NEEDS_CONTEXT)
    call.error = !call.context              ? CUDA_ERROR_INVALID_CONTEXT
                 : !call.context->is_active ? CUDA_ERROR_CONTEXT_IS_DESTROYED
                                            : call.context->sticky_error;
  return call;
}

CUresult end_call(const struct call *call, CUresult result) {
  pthread_mutex_unlock(&lock);
  if (simulator_tracer) simulator_tracer->on_call(call, true, result);
  return result;
}

static void shut_down(void) {
  contexts_check_nothing_borrowed("exit");
  is_shut_down = true;
}

EXPORTED CUresult cuInit(unsigned flags) {
  BEGIN_CALL(NEEDS_NOTHING);
  if (call.is_profilers) violation(__func__, "initialised the driver");
  if (!initialised_process) {
    initialised_process = getpid();
    atexit(shut_down);
  }
  return end_call(&call, flags                             ? CUDA_ERROR_INVALID_VALUE
                         : initialised_process != getpid() ? CUDA_ERROR_NOT_INITIALIZED
                                                           : CUDA_SUCCESS);
}
