// A kernel with no record leaves a gap on its stream's track, which looks like idle time. So a
// trace that may lack one says so, from before its first range to after its last.
// RUN: %clang %plugin %s -o %t -lcuda %link && export PROF_GPU=1 PROF_TRACE=%t.json
// RUN: is_marked() { jq '[.[] | select(.name == "launches")] as $ranges \
// RUN:   | [.[] | select(.args.name == "GPU warning").tid] as [$track] \
// RUN:   | [.[] | select(.tid == $track and (.name | test("GPU work may be missing")))] \
// RUN:   | if . == [] then "not" else (map(.ts) | min) <= ($ranges | map(.ts) | min) \
// RUN:     and (map(.ts + .dur) | max) >= ($ranges | map(.ts + .dur) | max) end' "$@"; }
// RUN: %t && is_marked %t.json | grep not
// RUN: env SIMULATED_CUPTI=fails %t && is_marked %t.json | grep true
// RUN: env SIMULATED_CUPTI=drops %t && is_marked %t.json | grep true
// RUN: env PROF_SYNC=none %t unfinished && is_marked %t.json | grep true
// RUN: %ending %t signal && is_marked %t.json | grep true
//
// A reset does not empty the trace, and a killed process does not get to close it.
// RUN: env SIMULATED_CUPTI=drops %t reset && is_marked %t.json | grep true
// RUN: env SIMULATED_CUPTI=drops %ending %t kill && grep 'may be missing' %t.json
//
// Each cycle has a file and a mark of its own. What CUPTI's failure costs, it costs them all.
// RUN: rm -rf %t.dir && mkdir %t.dir
// RUN: export PROF_SCHEDULE=active=1,repeat=0 PROF_TRACE=%t.dir/t.json
// RUN: env PROF_SYNC=none %t unfinished && is_marked %t.dir/t.s[12].json | xargs | grep 'true not'
// RUN: env SIMULATED_CUPTI=fails %t && is_marked %t.dir/t.s[123].json | xargs | grep 'not true true'
#include <prof/prof.h>
#include <signal.h>
#include <string.h>

#include "device.h"

PROF static void launches(struct device device) {
  for (int i = 0; i < 3; i++) launch(device.spin, 0, NULL);
}

int main(int argc, char **argv) {
  static atomic_int is_released;
  const char *mode = argc > 1 ? argv[1] : "";
  struct device device = use_device(0);
  if (strcmp(mode, "unfinished") == 0) hold_stream(NULL, &is_released);
  for (int step = 0; step < 3; step++) {
    launches(device);
    if (!is_released && strcmp(mode, "signal") != 0) prof_print(stderr, NULL, 0);
    if (step > 0) CUDA(cuCtxSynchronize());
    prof_step();
    is_released = 1;
  }
  if (strcmp(mode, "signal") == 0) raise(SIGTERM);
  if (strcmp(mode, "reset") == 0) {
    prof_print(stderr, NULL, 0);
    prof_reset();
  }
  if (strcmp(mode, "kill") == 0) {
    const char *wait =
        "for i in $(seq 300); do grep -q missing $PROF_TRACE && exit; sleep 0.1; done";
    REQUIRE(system(wait) == 0);
    raise(SIGKILL);
  }
}
