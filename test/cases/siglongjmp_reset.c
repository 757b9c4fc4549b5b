// A timer's handler jumps out of the runtime while it empties a recorder after a reset, or closes a
// marker that another jump had left. Recording must go on as before.
// FLAGS: -O2 -lprofrt
// EXPECT: 1000 afterwards
#include <prof/prof.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/time.h>

#include "testing.h"

static sigjmp_buf after_alarm;
static jmp_buf after_throw;

static void on_alarm(int number) { siglongjmp(after_alarm, number); }
PROF static void afterwards(void) { sleep_ms(0); }

NO_INLINE PROF static void throw_from_marker(void) {
  prof_begin("left");
  longjmp(after_throw, 1);
}

NO_INLINE static void throw_and_end_marker(void) {
  if (!setjmp(after_throw)) throw_from_marker();
  prof_end("left");
}

NO_INLINE static void spin_until_alarm(int round) {
  if (sigsetjmp(after_alarm, 1)) return;
  if (round % 4 == 0) prof_reset();
  setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = 1 + round % 50}, NULL);
  for (;;) throw_and_end_marker();
}

int main(void) {
  signal(SIGALRM, on_alarm);
  for (int round = 0; round < 20000; round++) spin_until_alarm(round);
  prof_reset();
  for (int i = 0; i < 1000; i++) afterwards();
}
