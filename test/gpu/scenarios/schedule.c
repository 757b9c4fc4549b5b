// With no waits, cycles end while kernels are still queued. The kernels of all the cycles' saved
// profiles add up to the launches.
// ENV: PROF_GPU=1 PROF_SYNC=none PROF_SCHEDULE=active=2
#include "device.h"
#include "scenario.h"

enum { STEPS = 10, STEPS_IN_CYCLE = 2, LAUNCHES_IN_STEP = 8 };

PROF static void step(struct device device) {
  for (int i = 0; i < LAUNCHES_IN_STEP; i++) launch(device.spin, 2, NULL);
}

/* The whole run's figures come before any range's. */
static double kernels_of_cycle(int last_step) {
  static const char key[] = "\"kernels\": ";
  char path[64], text[4096] = "";
  snprintf(path, sizeof path, "profile.s%d.json", last_step);
  FILE *file = fopen(path, "r");
  REQUIRE(file && fread(text, 1, sizeof text - 1, file) && strstr(text, key));
  fclose(file);
  return strtod(strstr(text, key) + strlen(key), NULL);
}

int main(void) {
  struct device device = use_device(0);
  for (int i = 1; i <= STEPS; i++) {
    step(device);
    if (i == STEPS) CUDA(cuCtxSynchronize());
    prof_step();
  }
  double kernels = 0, launches = STEPS * LAUNCHES_IN_STEP;
  for (int i = STEPS_IN_CYCLE; i <= STEPS; i += STEPS_IN_CYCLE) kernels += kernels_of_cycle(i);
  check("all cycles", "Kernels", kernels, launches, launches);
}
