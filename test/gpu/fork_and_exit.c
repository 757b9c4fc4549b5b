// A child forked before CUDA starts may use it. One forked after, and the program's exit handlers,
// make no call of the driver.
// FLAGS: -O2 -lcuda
// EXPECT: 3 idle
// TIME: 20 launches
// STDERR: ^launches +1\b
// STDERR: \(pid \d+\):\n.*\nidle +2\b
#include <stdlib.h>
#include <sys/wait.h>

#include "device.h"

PROF static void idle(void) {}
PROF static void launches(void) { launch(use_device(0).spin, 20, NULL); }

static void in_child(void (*function)(void)) {
  int status;
  pid_t child = fork();
  if (child == 0) {
    function();
    exit(0);
  }
  REQUIRE(waitpid(child, &status, 0) == child && status == 0);
}

int main(void) {
  atexit(idle);
  idle();
  may_begin("launches");
  in_child(launches);
  has_ended("launches");
  use_device(0);
  idle();
  in_child(idle);
}
