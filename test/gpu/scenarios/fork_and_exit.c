// The table at exit holds the last kernels. A forked child, and a range in an exit handler, leave
// CUDA alone and end cleanly.
// ENV: PROF_GPU=1
#include <sys/wait.h>

#include "device.h"
#include "scenario.h"

PROF static void idle(void) {}
PROF static void launches(struct device on) { launch(on.spin, 5, NULL); }

static struct device device;
PROF static void tears_down(void) {
  launch(device.spin, 0, NULL);
  CUDA(cuCtxSynchronize());
}

static int run_and_exit(void) {
  atexit(idle);
  device = use_device(0);
  atexit(tears_down);
  launches(device);
  pid_t child = fork();
  if (child == 0) {
    idle();
    /* CUDA's own exit handlers are not safe in a child. */
    quick_exit(0);
  }
  int status;
  REQUIRE(waitpid(child, &status, 0) == child && status == 0);
  launches(device);
  return 0;
}

int main(int argc, char **argv) {
  if (argc > 1) return run_and_exit();
  static char text[REPORT_SIZE];
  int ends[2], status;
  REQUIRE(pipe(ends) == 0);
  pid_t program = fork();
  if (program == 0) {
    dup2(ends[1], STDERR_FILENO);
    _exit(execl("/proc/self/exe", argv[0], "run", NULL));
  }
  close(ends[1]);
  REQUIRE(fread(text, 1, sizeof text - 1, fdopen(ends[0], "r")) > 0);
  fputs(text, stderr);
  REQUIRE(waitpid(program, &status, 0) == program && status == 0);

  const char *parents = strstr(text, "\nRanges:");
  REQUIRE(parents && strstr(text, "does not reach a forked child") && !strstr(text, "prof: "));
  expect(text, "idle", "Count", 1);
  expect(parents, "launches", "Kernels", 2);
  expect(parents, "tears_down", "Kernels", 1);
  expect(parents, "idle", "Count", 1);
}
