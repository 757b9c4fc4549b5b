#include "record/threads.h"

#include <errno.h>
#include <pthread.h>
#include <sys/auxv.h>
#include <sys/prctl.h>
#include <sys/resource.h>

#include "base/clock.h"
#include "base/system.h"
#include "features/trace/events.h"
#include "process/signals.h"
#include "record/claim.h"
#include "record/limits.h"
#include "record/stack.h"
#include "record/suspended.h"

/* The first recorders are never handed on, so that a saved profile can tell their threads apart. */
enum { KEPT_RECORDERS = 64 };
enum { WORD_BITS = 64, LARGEST_LIKELY_STACK = 64 << 20 };

_Thread_local struct recorder *this_thread INITIAL_EXEC;

/* Stands in on the runtime's own threads, and while a recorder is made, in case that calls an
 * instrumented function. It looks claimed, so the fast path never takes it. */
static struct recorder no_recorder = {.claim = 1};

/* So that a program with no memory to spare still gets a table. */
static struct recorder first_recorder;

static struct recorder *_Atomic recorders[MAX_RECORDERS] LARGE_DATA;
static _Atomic uint32_t recorder_count;
/* A bit for each recorder whose thread has begun to exit. */
static _Atomic uint64_t exiting[MAX_RECORDERS / WORD_BITS + 1] LARGE_DATA;
static pthread_key_t exit_key;
static bool has_exit_key;
static uintptr_t usual_stack_size = LARGEST_LIKELY_STACK;

uint32_t threads_recorder_count(void) { return atomic_load(&recorder_count); }
struct recorder *threads_recorder_at(uint32_t index) { return LOAD_ACQUIRE(recorders[index]); }

struct recorder *threads_recorder_of_token(uint64_t token) {
  uint32_t index = (uint32_t)(token >> TOKEN_RECORDER_SHIFT);
  return index < MAX_RECORDERS ? threads_recorder_at(index) : NULL;
}

bool threads_have_company(void) {
  return threads_recorder_count() > (this_thread && this_thread != &no_recorder ? 1 : 0);
}

void threads_ignore_caller(void) { this_thread = &no_recorder; }

static struct recorder *new_recorder(struct recorder *thread) {
  struct recorder *recorder = &first_recorder;
  static atomic_bool first_is_taken;
  if (!first_time(&first_is_taken)) {
    if (threads_recorder_count() == MAX_RECORDERS) {
      limit_reached(LIMIT_RECORDERS);
      return NULL;
    }
    struct arena arena = {0};
    if (!(recorder = arena_allocate(&arena, sizeof *recorder))) {
      limit_reached(LIMIT_MEMORY);
      return NULL;
    }
    recorder->arena = arena;
  }
  uint32_t index = threads_recorder_count();
  do {
    if (index == MAX_RECORDERS) return NULL;
  } while (!atomic_compare_exchange_weak(&recorder_count, &index, index + 1));

  recorder->index = index;
  recorder->thread = thread ? thread : recorder;
  recorder->fast_mode = MODE_NEVER_FAST;
  recorder->next_token = (uint64_t)index << TOKEN_RECORDER_SHIFT | TOKEN_SERIAL;
  for (int kind = 0; kind < MEMORY_KIND_COUNT; kind++)
    STORE_RELAXED(recorder->high_water[kind], INT64_MIN);
  recorder->trace = trace_ring_new();
  tree_start(&recorder->tree, &recorder->arena);
  stack_start(recorder);
  if (!thread) recorder->sampler = sampler_new(recorder);
  atomic_store(&recorders[index], recorder);
  return recorder;
}

/* A thread may run instrumented code after its last destructor, so its recorder is free only when
 * the kernel no longer knows it. */
static struct recorder *adopt_finished(void) {
  for (uint32_t word = 0; word * WORD_BITS < threads_recorder_count(); word++) {
    for (uint64_t bits = LOAD_ACQUIRE(exiting[word]); bits; bits &= bits - 1) {
      uint64_t bit = bits & -bits;
      if (!(atomic_fetch_and(&exiting[word], ~bit) & bit)) continue;
      struct recorder *recorder = threads_recorder_at(word * WORD_BITS + __builtin_ctzll(bit));
      if (!system_thread_exists(LOAD_RELAXED(recorder->thread_id))) return recorder;
      atomic_fetch_or(&exiting[word], bit);
    }
  }
  return NULL;
}

/* Gives up the thread's calls and, with `and_markers`, its markers: none of them can end now. */
static void abandon_open_ranges(bool and_markers) {
  claim_take_over(this_thread);
  struct recorder *recorder = claim_acquire(this_thread, STACK_POSITION());
  if (!recorder) return;
  uint64_t now = clock_now();
  suspend_above(recorder, &recorder->bottom, now);
  sampler_forget_untimed(recorder);
  if (and_markers) {
    while (recorder->top != &recorder->bottom) {
      recorder->top->stats->tally.abandoned_count++;
      stack_close(recorder, recorder->top, now);
    }
    while (recorder->excess_open) stack_end_excess(recorder, now);
    stack_clear(recorder);
    for (struct label_stats *stats = &recorder->tree.other_stats; stats; stats = stats->next)
      stats->unrecorded_markers = 0;
  }
  prctl(PR_GET_NAME, recorder->thread->name);
  if (recorder->trace && and_markers)
    trace_ring_add(recorder->trace, trace_event_of_name(recorder));
  claim_release(recorder);
}

/* The program's own destructors may still end markers, so those wait for a second round. */
static void thread_exits(void *value) {
  int saved_errno = errno;
  struct recorder *thread = value;
  bool is_last_round = thread->exit_rounds++ || pthread_setspecific(exit_key, thread) != 0;
  abandon_open_ranges(is_last_round);
  if (is_last_round && thread->index >= KEPT_RECORDERS)
    atomic_fetch_or(&exiting[thread->index / WORD_BITS], UINT64_C(1) << thread->index % WORD_BITS);
  errno = saved_errno;
}

void threads_start(void) {
  has_exit_key = pthread_key_create(&exit_key, thread_exits) == 0;
  struct rlimit limit;
  if (getrlimit(RLIMIT_STACK, &limit) == 0)
    usual_stack_size = min_u64(limit.rlim_cur, LARGEST_LIKELY_STACK);
}

/* pthread_getattr_np would be exact, but it calls malloc. The first thread's stack lies under the
 * auxiliary vector's data, and another's under its descriptor. */
static void describe_thread(struct recorder *thread) {
  pid_t thread_id = system_thread_id();
  (void)LOAD_ACQUIRE(thread->claim); /* orders this after the last owner's last range */
  if (atomic_exchange(&thread->thread_id, thread_id)) atomic_fetch_add(&thread->earlier_threads, 1);
  thread->stack_top = thread_id == system_process_id() ? getauxval(AT_RANDOM) : pthread_self();
  thread->stack_size = usual_stack_size;
  thread->exit_rounds = 0;
  thread->waiting_position = 0;
  thread->sync = (struct sync_thread){0};
}

struct recorder *threads_attach(void) {
  if (this_thread) return this_thread == &no_recorder ? NULL : this_thread;
  sigset_t signals;
  system_block_signals(&signals);
  if (!this_thread) {
    this_thread = &no_recorder;
    struct recorder *thread = adopt_finished();
    if (!thread) thread = new_recorder(NULL);
    if (thread) {
      describe_thread(thread);
      if (thread->sampler) this_sampler = thread->sampler;
      if (has_exit_key) pthread_setspecific(exit_key, thread);
      signals_prepare_thread(&thread->signal_stack);
    }
    this_thread = thread;
  }
  system_restore_signals(&signals);
  return this_thread;
}

struct recorder *threads_recorder_for_handler(struct recorder *interrupted) {
  struct recorder *recorder = LOAD_RELAXED(interrupted->for_handlers);
  if (!recorder) {
    sigset_t signals;
    system_block_signals(&signals);
    this_thread = &no_recorder;
    recorder = LOAD_RELAXED(interrupted->for_handlers);
    if (!recorder) recorder = new_recorder(interrupted->thread);
    STORE_RELAXED(interrupted->for_handlers, recorder);
    this_thread = interrupted->thread;
    system_restore_signals(&signals);
  }
  return recorder;
}

void threads_keep_only_caller(void) {
  for (uint32_t index = 0; index < threads_recorder_count(); index++) {
    const struct recorder *recorder = threads_recorder_at(index);
    if (recorder && recorder->thread != this_thread) STORE_RELAXED(recorders[index], NULL);
    STORE_RELAXED(exiting[index / WORD_BITS], 0);
  }
  if (this_thread) STORE_RELAXED(this_thread->thread_id, system_thread_id());
}
