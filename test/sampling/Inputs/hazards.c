/* Each mode does something that a sampler could break. None is marked. */
#include <dlfcn.h>
#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/signalfd.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <ucontext.h>

#include "burn.h"

NO_INLINE void work(void) { BURN(100); }
NO_INLINE void before_exec(void) { BURN(100); }
NO_INLINE void in_child(void) { BURN(100); }

NO_INLINE static void *unmarked_thread(void *unused) {
  BURN(600);
  printf("%f\n", thread_ms());
  return unused;
}

static void run_thread(void *(*run)(void *)) {
  pthread_t thread;
  REQUIRE(pthread_create(&thread, NULL, run, NULL) == 0 && pthread_join(thread, NULL) == 0);
}

static void thread(void) { run_thread(unmarked_thread); }

static void *block_everything(void *unused) {
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, NULL);
  int signals = signalfd(-1, &all, 0);
  work();
  REQUIRE(poll(&(struct pollfd){.fd = signals, .events = POLLIN}, 1, 0) == 0);
  REQUIRE(sigtimedwait(&all, NULL, &(struct timespec){0}) == -1 && errno == EAGAIN);
  REQUIRE(setuid(getuid()) == 0); /* libc sends every thread the sampler's signal */
  return unused;
}

static void blocked(void) { run_thread(block_everything); }

static void sleeps(void) {
  for (int i = 0; i < 50; i++) {
    errno = EDOM;
    BURN(0.5);
    REQUIRE(errno == EDOM && poll(NULL, 0, 20) == 0);
  }
  work();
}

static volatile sig_atomic_t own_signals;
static void count_signal(int number) { own_signals += number == SIGPROF; }

static void own_profiler(void) {
  signal(SIGPROF, count_signal);
  setitimer(ITIMER_PROF, &(struct itimerval){{0, 10000}, {0, 10000}}, NULL);
  work();
  REQUIRE(own_signals > 0);
}

static void fiber(void) {
  static char stack[64 * 1024];
  ucontext_t back, context;
  memset(stack, 0xa5, sizeof stack);
  getcontext(&context);
  context.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
  context.uc_link = &back;
  makecontext(&context, work, 0);
  swapcontext(&back, &context);
}

static void *run_tiny_fiber(void *unused) {
  enum { SIZE = 1024, GUARDED = 8192 };
  static char stack[GUARDED + SIZE], untouched[GUARDED];
  ucontext_t back, context;
  thread_ms(); /* the loader binds getrusage on a roomier stack */
  getcontext(&context);
  context.uc_stack = (stack_t){.ss_sp = stack + GUARDED, .ss_size = SIZE};
  context.uc_link = &back;
  makecontext(&context, work, 0);
  swapcontext(&back, &context);
  REQUIRE(memcmp(stack, untouched, GUARDED) == 0);
  return unused;
}

static void tiny_fiber(void) { run_thread(run_tiny_fiber); }

static void generated_code(void) {
#ifdef __x86_64__
  /* mov rbp, 1; a loop on rdi; and back, with rbp restored. */
  static const char code[] = "\x55\xbd\x01\x00\x00\x00\x48\xff\xcf\x75\xfb\x5d\xc3";
  void *page =
      mmap(NULL, 4096, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  memcpy(page, code, sizeof code);
  for (double until = thread_ms() + 100; thread_ms() < until;) ((void (*)(long))page)(1000000);
#endif
  work();
}

static void small_signal_stack(void) {
  work();
  char *pages = mmap(NULL, 16384, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(pages, 4096, PROT_NONE);
  REQUIRE(sigaltstack(&(stack_t){.ss_sp = pages + 4096, .ss_size = 4096}, NULL) == 0);
  BURN(200);
}

static void closed_library(void) {
  void *library = dlopen("./libplugin.so", RTLD_NOW);
  ((void (*)(int))dlsym(library, "in_library"))(100);
  dlclose(library);
  work();
}

static void family(void) {
  if (fork() == 0) {
    in_child();
    _exit(0);
  }
  wait(NULL);
  before_exec();
  execl("./absent", "absent", NULL);
  execlp("./hazards", "hazards", "work", NULL);
}

static void raise_again(int number) {
  signal(number, SIG_DFL);
  raise(number);
}

static void terminated(void) {
  work();
  REQUIRE(signal(SIGTERM, raise_again) == SIG_DFL);
  raise(SIGTERM);
}

int main(int count, char **arguments) {
#define MODE(name)                                                                                 \
  if (count > 1 && strcmp(arguments[1], #name) == 0) name()
  MODE(work);
  MODE(thread);
  MODE(blocked);
  MODE(sleeps);
  MODE(own_profiler);
  MODE(fiber);
  MODE(tiny_fiber);
  MODE(generated_code);
  MODE(small_signal_stack);
  MODE(closed_library);
  MODE(family);
  MODE(terminated);
}
