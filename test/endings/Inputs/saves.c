// Saves a profile over and over, until SIGRTMAX ends it.
#include <prof/prof.h>
#include <signal.h>
#include <stdio.h>
#include <time.h>

int main(void) {
  for (int i = 0; i < 3000; i++) { // so that a save takes several ticks
    char label[16];
    snprintf(label, sizeof label, "%d", i);
    prof_begin(label);
    prof_end(label);
  }
  timer_t timer;
  struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGRTMAX};
  if (timer_create(CLOCK_MONOTONIC, &event, &timer) != 0) return 1;
  timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_nsec = 10000000}, NULL);
  for (;;) prof_save("run.json");
}
