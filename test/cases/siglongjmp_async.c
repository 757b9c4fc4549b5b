// A timer's handler jumps out of whatever it interrupts, which is mostly the runtime itself.
// Recording must go on as before, with nothing left open. A call may be cut off before it counts.
// FLAGS: -O2
// EXPECT: 2000-1000000000 spin
// EXPECT: 2000-1000000000 leaf
// EXPECT: 2000 on_alarm
// EXPECT: 1000 afterwards
// EXPECT: 1 main
// ENV: PROF_REPORT=table,tree
// NOT: ^(afterwards|spin) .*%|still open|recursion
#include <setjmp.h>
#include <signal.h>
#include <sys/time.h>

#include "testing.h"

static sigjmp_buf back;
static volatile long work;

PROF static void on_alarm(int number) { siglongjmp(back, number); }
PROF static void leaf(void) { work = work + 1; }
PROF static void spin(void) { leaf(); }
PROF static void afterwards(void) { sleep_ms(0); }

NO_INLINE static void spin_until_alarm(void) {
  if (sigsetjmp(back, 1)) return;
  spin();
  setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = 100}, NULL);
  for (;;) spin();
}

PROF int main(void) {
  signal(SIGALRM, on_alarm);
  for (int i = 0; i < 2000; i++) spin_until_alarm();
  for (int i = 0; i < 1000; i++) afterwards();
}
