// CUPTI's own thread neither takes the program's signals nor keeps the process alive.
// ENV: PROF_GPU=1 PART=signal
// ENV: PROF_GPU=1 PART=pthread_exit
#include <pthread.h>
#include <signal.h>

#include "device.h"
#include "scenario.h"

PROF static void launches(struct device device) { launch(device.spin, 1, NULL); }
PROF static void idle(void) {}

int main(void) {
  idle();
  /* Before CUDA starts, since the driver's threads would keep any program alive. */
  if (strcmp(getenv("PART"), "pthread_exit") == 0) pthread_exit(NULL);

  sigset_t wanted;
  int number;
  sigemptyset(&wanted);
  sigaddset(&wanted, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &wanted, NULL);
  launches(use_device(0));
  kill(getpid(), SIGTERM);
  sleep_ms(100); /* a thread that does not block the signal has taken it by now */
  REQUIRE(sigwait(&wanted, &number) == 0);
  expect(report(0), "launches", "Kernels", 1);
}
