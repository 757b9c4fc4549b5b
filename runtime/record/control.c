#include "record/control.h"

#include "base/clock.h"
#include "record/observer.h"

/* The gate's other fields: the switch, whether it is kept open, and who last set the switch. The
 * bits from GATE_CHANGE up count the changes, so that a marker's site can tell that it has
 * changed. */
enum {
  GATE_SWITCHED_ON = 16,
  GATE_KEPT_OPEN = 32,
  GATE_SOURCE_UNIT = 64,
  GATE_SOURCE = 3 * GATE_SOURCE_UNIT,
  GATE_CHANGE = 256,
  GATE_NEVER_ZERO = 1 << 30
};

_Atomic uint32_t control_gate =
    GATE_NEVER_ZERO | GATE_SWITCHED_ON | GATE_RECORDING | PROF_ABI_GATE_OPEN;
static _Atomic uint64_t epoch, last_reset;
static _Atomic uint32_t pausing_thread;
static _Atomic pid_t process_id;

static uint32_t with_derived_bits(uint32_t gate) {
  gate = ((gate + GATE_CHANGE) | GATE_NEVER_ZERO) & ~(PROF_ABI_GATE_OPEN | GATE_RECORDING);
  if ((gate & (GATE_SWITCHED_ON | VETO_BY_RANK | VETO_BY_SCHEDULE)) == GATE_SWITCHED_ON)
    gate |= GATE_RECORDING;
  return gate & (GATE_RECORDING | GATE_KEPT_OPEN) ? gate | PROF_ABI_GATE_OPEN : gate;
}

/* Does nothing if a source stronger than `source` has set the switch. */
static void change_gate(enum switch_source source, uint32_t mask, uint32_t bits) {
  uint32_t gate = LOAD_RELAXED(control_gate);
  do {
    if ((gate & GATE_SOURCE) / GATE_SOURCE_UNIT > source) return;
  } while (!atomic_compare_exchange_weak(&control_gate, &gate,
                                         with_derived_bits((gate & ~mask) | bits)));
  /* The fast path does not test whether recording is on, since a closed gate normally stops the
   * calls. With the gate kept open, each thread must learn of the change in the slow path. */
  if (gate & GATE_KEPT_OPEN) recorders_interrupt();
}

void control_switch(enum switch_source source, bool is_on) {
  change_gate(source, GATE_SOURCE | GATE_SWITCHED_ON,
              source * GATE_SOURCE_UNIT | (is_on ? GATE_SWITCHED_ON : 0));
}

void control_veto(enum veto veto, bool is_in_force) {
  change_gate(SWITCH_FOR_GOOD, veto, is_in_force ? veto : 0);
}

void control_keep_gate_open(void) { change_gate(SWITCH_FOR_GOOD, 0, GATE_KEPT_OPEN); }

void control_reset(void) {
  last_reset = clock_now();
  epoch++;
  recorders_interrupt();
  NOTIFY(reset);
}

uint64_t control_epoch(void) { return epoch; }
uint64_t control_last_reset(void) { return last_reset; }
bool control_is_paused(void) { return pausing_thread; }

/* It sleeps on a futex, since many threads that polled would starve the one that is pausing
 * them. */
bool control_wait_out_pause(void) {
  struct wait wait = wait_at_most(NO_DEADLINE);
  for (uint32_t holder; (holder = pausing_thread); wait_on(&wait, &pausing_thread, holder))
    if (holder == (uint32_t)system_thread_id() || !control_is_own_process()) return false;
  return true;
}

void control_pause(struct pause *pause) {
  *pause = (struct pause){.wait = wait_at_most(2L * NS_PER_SECOND)};
  system_block_signals(&pause->signals);
  while (!atomic_compare_exchange_strong(&pausing_thread, &(uint32_t){0},
                                         (uint32_t)system_thread_id()))
    if ((pause->is_inner = !control_wait_out_pause())) return;
  recorders_interrupt();
  /* A thread stores its claim and then loads its deadline, with no fence between. This supplies
   * that fence, so either it sees the interruption or we see its claim. */
  if (recorders_count() > (this_thread && this_thread != &no_recorder ? 1 : 0))
    system_fence_all_threads();
}

void control_resume(struct pause *pause) {
  if (!pause->is_inner) {
    pausing_thread = 0;
    wait_wake(&pausing_thread);
  }
  system_restore_signals(&pause->signals);
}

/* A claim lasts for microseconds, unless its thread is waiting for a core. So a thread that sleeps,
 * or that runs on, is in a signal handler or has jumped out of one. */
static bool claim_is_stuck(const struct recorder *recorder, uint64_t *first_cpu_ns) {
  enum { LONGEST_CLAIM_NS = 200 * NS_PER_MS };
  pid_t thread_id = LOAD_RELAXED(recorder->thread->thread_id);
  uint64_t cpu_ns = system_thread_cpu_ns(thread_id);
  if (!*first_cpu_ns) *first_cpu_ns = cpu_ns;
  return cpu_ns - *first_cpu_ns > LONGEST_CLAIM_NS || system_thread_is_asleep(thread_id);
}

bool control_wait_until_idle(struct pause *pause, const struct recorder *recorder) {
  enum { NAPS_BETWEEN_LOOKS = 128 };
  uint64_t first_cpu_ns = 0;
  for (unsigned naps = 1; LOAD_ACQUIRE(recorder->claim); naps++) {
    if (recorder->thread == this_thread || LOAD_ACQUIRE(recorder->thread->is_stalled) ||
        !wait_nap(&pause->wait))
      return false;
    if (naps % NAPS_BETWEEN_LOOKS == 0 && claim_is_stuck(recorder, &first_cpu_ns)) return false;
  }
  return true;
}

void control_begin_process(void) {
  STORE_RELAXED(process_id, system_process_id());
  STORE_RELAXED(pausing_thread, 0);
}

bool control_is_own_process(void) { return LOAD_RELAXED(process_id) == system_process_id(); }
