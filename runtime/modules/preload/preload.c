/* libprofpreload.so: wraps the few functions of libc that the runtime must hear of under prof
 * run. Each does exactly what libc's does. It also makes the loader bring in the runtime. */
#include "support/preload.h"

#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <threads.h>
#include <unistd.h>

#include "base/compiler.h"
#include "prof/abi.h"

EXPORTED struct preload prof_preload;

/* NOLINTBEGIN(bugprone-reserved-identifier) */
#define WRAPPED(EACH)                                                                              \
  EACH(pthread_create)                                                                             \
  EACH(thrd_create)                                                                                \
  EACH(fork)                                                                                       \
  EACH(daemon)                                                                                     \
  EACH(sigaction)                                                                                  \
  EACH(signal)                                                                                     \
  EACH(__sysv_signal)                                                                              \
  EACH(sigaltstack)                                                                                \
  EACH(_exit)                                                                                      \
  EACH(execve)                                                                                     \
  EACH(execvpe)                                                                                    \
  EACH(fexecve)

#define DECLARE(name) __typeof__ (&(name))(name);
static struct {
  WRAPPED(DECLARE)
} real;
/* NOLINTEND(bugprone-reserved-identifier) */

/* A sanitizer that wraps pthread_create before us must be the first to run on each new thread. */
static bool is_first_wrapper;

/* dlsym is not safe in a signal handler or after vfork, so all are found at the start. A sanitizer
 * calls some even earlier. */
#define FIND(name) *(void **)&real.name = dlsym(RTLD_NEXT, #name);
__attribute__((constructor)) static void find_real_functions(void) {
  WRAPPED(FIND)
  Dl_info first, own;
  is_first_wrapper = dladdr(dlsym(RTLD_DEFAULT, "pthread_create"), &first) && dladdr(&real, &own) &&
                     first.dli_fbase == own.dli_fbase;
}
#define REAL(name) (real.name ? real.name : (find_real_functions(), real.name))

/* Keeps errno. */
static void notify(uint32_t event, uint64_t value) {
  if (prof_preload.notify) prof_preload.notify(event, value);
}

/* Threads that have been made and have yet to run. The program's heap is not ours to use. */
enum { MOST_STARTING_THREADS = 1024 };
static struct thread_start {
  atomic_bool is_taken;
  void *(*run)(void *);
  void *argument;
} starts[MOST_STARTING_THREADS];

static struct thread_start *take_start(void *(*run)(void *), void *argument) {
  for (struct thread_start *start = starts; start < starts + MOST_STARTING_THREADS; start++) {
    if (!first_time(&start->is_taken)) continue;
    start->run = run;
    start->argument = argument;
    return start;
  }
  return NULL;
}

static void *start_thread(void *taken) {
  struct thread_start *start = taken;
  void *(*run)(void *) = start->run, *argument = start->argument;
  start->is_taken = false;
  notify(PRELOAD_THREAD_STARTED, 0);
  return run(argument); /* a tail call, so this frame is in no stack */
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name,bugprone-reserved-identifier) */
EXPORTED int pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                            void *(*run)(void *), void *argument) {
  __typeof__(&pthread_create) create = REAL(pthread_create);
  struct thread_start *start = is_first_wrapper ? take_start(run, argument) : NULL;
  bool is_announced = start;
  int error = create(thread, attributes, start ? start_thread : run, start ? start : argument);
  if (error && start) start->is_taken = false;
  notify(PRELOAD_THREAD_MADE, is_announced);
  return error;
}

EXPORTED int thrd_create(thrd_t *thread, thrd_start_t run, void *argument) {
  int result = REAL(thrd_create)(thread, run, argument);
  notify(PRELOAD_THREAD_MADE, false);
  return result;
}

EXPORTED pid_t fork(void) {
  pid_t child = REAL(fork)();
  if (!child) notify(PRELOAD_FORKED, 0);
  return child;
}

EXPORTED int daemon(int keeps_folder, int keeps_descriptors) {
  int result = REAL(daemon)(keeps_folder, keeps_descriptors);
  notify(PRELOAD_FORKED, 0);
  return result;
}

EXPORTED int sigaltstack(const stack_t *stack, stack_t *previous) {
  if (stack && !(stack->ss_flags & SS_DISABLE)) notify(PRELOAD_SIGNAL_STACK, stack->ss_size);
  return REAL(sigaltstack)(stack, previous);
}

/* Python, for one, handles Ctrl-C only if it finds the default action. */
EXPORTED int sigaction(int number, const struct sigaction *action, struct sigaction *previous) {
  int result = REAL(sigaction)(number, action, previous);
  struct prof_abi_signal_call call = {.previous_action = previous, .number = number};
  if (result == 0) notify(PROF_ABI_SIGNAL_ACTION_SET, (uintptr_t)&call);
  return result;
}

static sighandler_t after_signal(int number, sighandler_t previous) {
  struct prof_abi_signal_call call = {(void *)(uintptr_t)previous, .number = number};
  notify(PROF_ABI_SIGNAL_ACTION_SET, (uintptr_t)&call);
  return (sighandler_t)(uintptr_t)call.previous_handler;
}

EXPORTED sighandler_t signal(int number, sighandler_t handler) {
  return after_signal(number, REAL(signal)(number, handler));
}

/* What signal becomes under -std=c99 and its like. */
EXPORTED sighandler_t __sysv_signal(int number, sighandler_t handler) {
  return after_signal(number, REAL(__sysv_signal)(number, handler));
}

EXPORTED void _exit(int status) {
  notify(PRELOAD_EXITING_AT_ONCE, 0);
  REAL(_exit)(status);
  __builtin_unreachable();
}

EXPORTED void _Exit(int status) { _exit(status); }

static int after_failure(int result) {
  notify(PRELOAD_EXEC_FAILED, 0);
  return result;
}

EXPORTED int execve(const char *path, char *const arguments[], char *const environment[]) {
  /* Saving takes time, and some programs try every folder of the PATH. */
  if (access(path, X_OK) == 0) notify(PRELOAD_BEFORE_EXEC, 0);
  return after_failure(REAL(execve)(path, arguments, environment));
}

EXPORTED int execvpe(const char *file, char *const arguments[], char *const environment[]) {
  notify(PRELOAD_BEFORE_EXEC, 0);
  return after_failure(REAL(execvpe)(file, arguments, environment));
}

EXPORTED int fexecve(int descriptor, char *const arguments[], char *const environment[]) {
  notify(PRELOAD_BEFORE_EXEC, 0);
  return after_failure(REAL(fexecve)(descriptor, arguments, environment));
}

EXPORTED int execv(const char *path, char *const arguments[]) {
  return execve(path, arguments, environ);
}
EXPORTED int execvp(const char *file, char *const arguments[]) {
  return execvpe(file, arguments, environ);
}

static int exec_with_list(__typeof__(execve) *exec, const char *path, const char *first,
                          va_list rest, bool has_environment) {
  size_t count = 1;
  va_list counted;
  va_copy(counted, rest);
  for (const char *next = first; next; next = va_arg(counted, const char *)) count++;
  va_end(counted);
  char *arguments[count];
  for (size_t i = 0; i < count; i++) arguments[i] = i ? va_arg(rest, char *) : (char *)first;
  return exec(path, arguments, has_environment ? va_arg(rest, char **) : environ);
}

#define EXEC_WITH_LIST(name, exec, has_environment)                                                \
  EXPORTED int name(const char *path, const char *first, ...) {                                    \
    va_list rest;                                                                                  \
    va_start(rest, first);                                                                         \
    int result = exec_with_list(exec, path, first, rest, has_environment);                         \
    va_end(rest);                                                                                  \
    return result;                                                                                 \
  }
EXEC_WITH_LIST(execl, execve, false)
EXEC_WITH_LIST(execle, execve, true)
EXEC_WITH_LIST(execlp, execvpe, false)
/* NOLINTEND(readability-inconsistent-declaration-parameter-name,bugprone-reserved-identifier) */
