#include "features/devices/cuda_libraries.h"

#include "base/strings.h"
#include "config/options.h"
#include "features/devices/cuda_capture.h"
#include "features/devices/cuda_driver.h"
#include "prof/detail/constants.h"
#include "support/imports.h"
#include "support/library_watch.h"

/* It captures on non-blocking streams, and calls marked code meanwhile. */
#define FRAMEWORK "/libtorch_cuda.so"

static _Atomic enum framework_state {
  FRAMEWORK_ABSENT,
  FRAMEWORK_NOT_FOLLOWED,
  FRAMEWORK_FOLLOWED_LATE, /* it had been running, so a capture may have begun already */
  FRAMEWORK_FOLLOWED
} framework;

/* Calls are redirected even so, since another tool can end the tracing at any time. */
static atomic_bool is_traced;

static void change_state(enum framework_state from, enum framework_state to) {
  atomic_compare_exchange_strong(&framework, &from, to);
}

/* The forms with _ptsz are for per-thread default streams. */
#define FUNCTIONS(EACH)                                                                            \
  EACH(begin, cudaStreamBeginCapture)                                                              \
  EACH(begin, cudaStreamBeginCapture_ptsz)                                                         \
  EACH(begin, cudaStreamBeginCaptureToGraph)                                                       \
  EACH(begin, cudaStreamBeginCaptureToGraph_ptsz)                                                  \
  EACH(begin, cuStreamBeginCapture_v2)                                                             \
  EACH(begin, cuStreamBeginCapture_v2_ptsz)                                                        \
  EACH(begin, cuStreamBeginCaptureToGraph)                                                         \
  EACH(begin, cuStreamBeginCaptureToGraph_ptsz)                                                    \
  EACH(end, cudaStreamEndCapture)                                                                  \
  EACH(end, cudaStreamEndCapture_ptsz)                                                             \
  EACH(end, cuStreamEndCapture)                                                                    \
  EACH(end, cuStreamEndCapture_ptsz)                                                               \
  EACH(destroy, cudaStreamDestroy)                                                                 \
  EACH(destroy, cuStreamDestroy_v2)

#define INDEX(role, name) INDEX_##name,
enum { FUNCTIONS(INDEX) FUNCTION_COUNT };
static struct redirection redirections[FUNCTION_COUNT];

/* Each takes a stream and at most five more integers or pointers. All come in registers, so one
 * signature serves to pass them on. */
#define PARAMETERS uintptr_t stream, uintptr_t b, uintptr_t c, uintptr_t d, uintptr_t e, uintptr_t f
#define ARGUMENTS stream, b, c, d, e, f
typedef int (*stream_function)(PARAMETERS);

static int begin(stream_function original, PARAMETERS) {
  capture_begins(stream);
  int error = original(ARGUMENTS);
  if (error && error != PROF_CUDA_ALREADY_CAPTURING) capture_ended(stream);
  return error;
}

static int end(stream_function original, PARAMETERS) {
  int error = original(ARGUMENTS);
  if (error == PROF_CUDA_WRONG_THREAD) return error;
  capture_ended(stream);
  change_state(FRAMEWORK_FOLLOWED_LATE, FRAMEWORK_FOLLOWED); /* it makes one capture at a time */
  return error;
}

static int destroy(stream_function original, PARAMETERS) {
  int error = original(ARGUMENTS);
  if (!error) capture_ended(stream);
  return error;
}

#define WRAPPER(role, name)                                                                        \
  static int wrap_##name(PARAMETERS) {                                                             \
    return role((stream_function)redirections[INDEX_##name].found[0], ARGUMENTS);                  \
  }
FUNCTIONS(WRAPPER)

#define ROW(role, name) {{#name}, .wrapper = (any_function)wrap_##name},
static struct redirection redirections[FUNCTION_COUNT] = {FUNCTIONS(ROW)};

/* A build with cudart linked into it imports no function that begins a capture. Marked code that is
 * loaded after the framework is taken to come between captures, as an import does. */
static void file_done(const struct redirected_file *file, bool is_in_constructor) {
  uint32_t beginnings = (1U << INDEX_cudaStreamEndCapture) - 1;
  if (!string_contains(file->path, FRAMEWORK) || !(file->redirected & beginnings) || file->missed)
    return;
  bool is_late = !is_in_constructor && cuda_is_attached();
  change_state(FRAMEWORK_ABSENT, FRAMEWORK_NOT_FOLLOWED);
  change_state(FRAMEWORK_NOT_FOLLOWED, is_late ? FRAMEWORK_FOLLOWED_LATE : FRAMEWORK_FOLLOWED);
}

static struct redirection_set set = {.redirections = redirections,
                                     .count = FUNCTION_COUNT,
                                     .cost_of_failure = "libraries' graph captures cannot be seen",
                                     .file_done = file_done};

/* Redirecting takes the loader's lock, which a range should not do without good cause. */
static bool bind_any(bool is_in_constructor) {
  return !is_in_constructor || imports_redirect(&set, true);
}

static bool bind_framework(bool is_in_constructor) {
  change_state(FRAMEWORK_ABSENT, FRAMEWORK_NOT_FOLLOWED);
  return framework != FRAMEWORK_NOT_FOLLOWED || imports_redirect(&set, is_in_constructor);
}

void cuda_libraries_follow(void) {
  static struct library_watch watches[] = {
      {.file_names = {"/libcuda.so", "/libcudart"}, .bind = bind_any},
      {.file_names = {FRAMEWORK}, .bind = bind_framework}};
  if (options.sync == SYNC_NONE) return;
  for (size_t i = 0; i < LENGTH_OF(watches); i++) library_watch_add(&watches[i]);
}

bool cuda_libraries_may_be_capturing(void) {
  enum framework_state state = LOAD_ACQUIRE(framework);
  if (state == FRAMEWORK_ABSENT || state == FRAMEWORK_FOLLOWED || is_traced) return false;
  if (cuda_is_initialised()) return true;
  change_state(FRAMEWORK_FOLLOWED_LATE, FRAMEWORK_FOLLOWED);
  return false;
}

void cuda_libraries_set_traced(bool is_on) { is_traced = is_on; }
