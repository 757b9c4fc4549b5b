#include "features/openmp/wrappers.h"

#include <limits.h>
#include <pthread.h>
#include <stdarg.h>
#include <string.h>

#include "features/openmp/workers.h"
#include "support/imports.h"

/* gcc's functions all take a body, its data and a number of threads. The rest is passed on. */
#define PLAIN (unsigned flags), (flags)
#define SECTIONS (unsigned count, unsigned flags), (count, flags)
#define LOOP (long start, long end, long step, unsigned flags), (start, end, step, flags)
#define CHUNKED_LOOP                                                                               \
  (long start, long end, long step, long chunk, unsigned flags), (start, end, step, chunk, flags)
#define GCC_FUNCTIONS(EACH)                                                                        \
  EACH(parallel, PLAIN)                                                                            \
  EACH(parallel_sections, SECTIONS)                                                                \
  EACH(parallel_loop_static, CHUNKED_LOOP)                                                         \
  EACH(parallel_loop_dynamic, CHUNKED_LOOP)                                                        \
  EACH(parallel_loop_guided, CHUNKED_LOOP)                                                         \
  EACH(parallel_loop_nonmonotonic_dynamic, CHUNKED_LOOP)                                           \
  EACH(parallel_loop_nonmonotonic_guided, CHUNKED_LOOP)                                            \
  EACH(parallel_loop_runtime, LOOP)                                                                \
  EACH(parallel_loop_nonmonotonic_runtime, LOOP)                                                   \
  EACH(parallel_loop_maybe_nonmonotonic_runtime, LOOP)

#define INDEX(name, ...) INDEX_##name,
enum {
  GCC_FUNCTIONS(INDEX) INDEX_teams,
  INDEX_reductions,
  INDEX_fork_call,
  INDEX_fork_teams,
  WRAPPER_COUNT
};
static struct redirection redirections[WRAPPER_COUNT];

/* The order of a redirection's names. */
enum { ORIGINAL, GET_NUMBER, GET_SIZE, GET_LEVEL, INVOKE };

/* It lives on the opener's stack, until the whole team is done. */
struct region {
  void *reductions; /* GOMP_parallel_reductions reads the first word of a body's data */
  const struct redirection *functions;
  pthread_t thread;
  struct opener opener;
  any_function body;
  void *data;         /* for LLVM's runtime, an array of the body's arguments */
  int argument_count; /* likewise */
};

static struct region open_region(int index, any_function body, void *data) {
  return (struct region){
      NULL, &redirections[index], pthread_self(), workers_describe_opener(), body, data, 0};
}

static unsigned ask(const struct region *region, int question) {
  return (unsigned)((int (*)(void))region->functions->found[question])();
}

static void join(const struct region *region) {
  if (!pthread_equal(pthread_self(), region->thread))
    workers_join(&region->opener, (struct member){ask(region, GET_NUMBER), ask(region, GET_SIZE),
                                                  ask(region, GET_LEVEL)});
}

typedef void (*gcc_body)(void *data);

static void run_gcc_body(void *data) {
  const struct region *region = data;
  join(region);
  ((gcc_body)region->body)(region->data);
  SIGNAL_FENCE(); /* prevents a tail call, since samples look for this frame */
}

#define UNPACK(...) __VA_ARGS__
#define DEFINE_WRAPPER(name, parameters, arguments)                                                \
  static void wrap_##name(gcc_body body, void *data, unsigned threads, UNPACK parameters) {        \
    struct region region = open_region(INDEX_##name, (any_function)body, data);                    \
    ((__typeof__(&wrap_##name))region.functions->found[ORIGINAL])(run_gcc_body, &region, threads,  \
                                                                  UNPACK arguments);               \
  }
#define DEFINE(name, rest) DEFINE_WRAPPER(name, rest)
GCC_FUNCTIONS(DEFINE)
DEFINE_WRAPPER(teams, (unsigned limit, unsigned flags), (limit, flags))

static unsigned wrap_reductions(gcc_body body, void *data, unsigned threads, unsigned flags) {
  struct region region = open_region(INDEX_reductions, (any_function)body, data);
  region.reductions = *(void **)data;
  return ((__typeof__(&wrap_reductions))region.functions->found[ORIGINAL])(run_gcc_body, &region,
                                                                           threads, flags);
}

/* Clang gives a body any number of arguments, which C cannot pass on. The runtime exports the
 * function by which it does that itself. */
static void run_llvm_body(const int *global_id, const int *number, const struct region *region) {
  typedef int (*invoker)(any_function, int, int, int, void *arguments, void **frame);
  void *frame;
  join(region);
  ((invoker)region->functions->found[INVOKE])(region->body, *global_id, *number,
                                              region->argument_count, region->data, &frame);
}

typedef void (*llvm_fork)(void *location, int count, any_function body, ...);

ALWAYS_INLINE void fork_with(int index, void *location, int count, any_function body,
                             va_list list) {
  void *arguments[count + 1];
  for (int i = 0; i < count; i++) arguments[i] = va_arg(list, void *);
  struct region region = open_region(index, body, (void *)arguments);
  region.argument_count = count;
  ((llvm_fork)region.functions->found[ORIGINAL])(location, 1, (any_function)run_llvm_body, &region);
}

#define DEFINE_FORK(name)                                                                          \
  static void wrap_##name(void *location, int count, any_function body, ...) {                     \
    va_list list;                                                                                  \
    va_start(list, body);                                                                          \
    fork_with(INDEX_##name, location, count, body, list);                                          \
    va_end(list);                                                                                  \
  }
DEFINE_FORK(fork_call)
DEFINE_FORK(fork_teams)

#define OF_THREADS "omp_get_thread_num", "omp_get_num_threads", "omp_get_active_level"
#define OF_TEAMS "omp_get_team_num", "omp_get_num_teams", "omp_get_active_level"
#define ROW(name, ...) [INDEX_##name] = {{__VA_ARGS__}, .wrapper = (any_function)wrap_##name},
#define GCC_ROW(name, ...) ROW(name, "GOMP_" #name, OF_THREADS)
// clang-format off
static struct redirection redirections[WRAPPER_COUNT] = {
    GCC_FUNCTIONS(GCC_ROW)
    ROW(teams, "GOMP_teams_reg", OF_TEAMS)
    ROW(reductions, "GOMP_parallel_reductions", OF_THREADS)
    ROW(fork_call, "__kmpc_fork_call", OF_THREADS, "__kmp_invoke_microtask")
    ROW(fork_teams, "__kmpc_fork_teams", OF_TEAMS, "__kmp_invoke_microtask")
};
// clang-format on

static char missed_file[NAME_MAX + 1];

static void note_missed_file(const struct redirected_file *file, bool is_in_constructor) {
  (void)is_in_constructor;
  if (!file->missed || *missed_file) return;
  const char *slash = strrchr(file->path, '/'), *name = slash ? slash + 1 : file->path;
  strncat(missed_file, *name ? name : "the program", NAME_MAX);
}

static struct redirection_set set = {
    .redirections = redirections,
    .count = WRAPPER_COUNT,
    .cost_of_failure =
        "calls on OpenMP workers will not be under the range that opened their region",
    .file_done = note_missed_file};

bool wrappers_install(bool is_in_constructor) { return imports_redirect(&set, is_in_constructor); }

const char *wrappers_missed_file(void) { return *missed_file ? missed_file : NULL; }

enum openmp_frame wrappers_identify(uintptr_t function_start) {
  if (function_start == (uintptr_t)run_gcc_body || function_start == (uintptr_t)run_llvm_body)
    return OPENMP_BODY;
  for (int i = 0; i < WRAPPER_COUNT; i++)
    if (function_start == (uintptr_t)redirections[i].wrapper) return OPENMP_WRAPPER;
  return OPENMP_OTHER;
}
