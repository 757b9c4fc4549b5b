/* Measures a kernel with the default metrics, and then with one that needs several passes. It uses
 * the driver API alone, so it runs on the simulator and on hardware. Exits with 0 if all is well,
 * 77 if this user may not read the counters, and otherwise 1. */
// ENV: PROF_GPU=0
// SLOW
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include <prof/hw.h>

#include "testing.h"

/* Before device.h, so that its checks end the same way. */
#undef REQUIRE
#define REQUIRE(condition)                                                                         \
  ((condition) ? (void)0 : (fprintf(stderr, "line %d: %s\n", __LINE__, #condition), exit(1)))

#include "device.h"

#define WARPS "sm__warps_active.avg.pct_of_peak_sustained_active"
#define CYCLES "smsp__cycles_active.avg.pct_of_peak_sustained_elapsed"
#define THROUGHPUT "sm__throughput.avg.pct_of_peak_sustained_elapsed"

enum { SKIPPED = 77, KERNEL_MS = 5, MOST_PASSES = 64 };

struct measurement {
  int passes;
  char table[1024];
};

static void require_success(int error) {
  if (error == EACCES) exit(SKIPPED);
  REQUIRE(error == 0);
}

static struct measurement measure(struct device device, const char *metrics) {
  struct measurement result = {0};
  require_success(prof_hw_init("spin", metrics));
  REQUIRE(!prof_hw_all_passes_submitted());
  do {
    prof_hw_begin_pass();
    launch(device.spin, KERNEL_MS, NULL);
    prof_hw_end_pass();
    REQUIRE(++result.passes <= MOST_PASSES);
  } while (!prof_hw_all_passes_submitted());

  FILE *table = fmemopen(result.table, sizeof result.table - 1, "w");
  REQUIRE(table);
  require_success(prof_hw_finalize(table));
  fclose(table);
  fputs(result.table, stdout);
  return result;
}

/* One thread keeps very little of a GPU busy, but more than nothing. */
static bool is_percentage(const struct measurement *measurement, const char *name) {
  const char *row = strstr(measurement->table, name);
  double value = row ? strtod(row + strlen(name), NULL) : 0;
  return value > 0 && value <= 100;
}

int main(void) {
  struct device device = use_device(0);
  launch(device.spin, 1, NULL); /* so that no pass loads the kernel */
  CUDA(cuCtxSynchronize());

  struct measurement defaults = measure(device, NULL);
  REQUIRE(is_percentage(&defaults, WARPS) && is_percentage(&defaults, CYCLES));

  REQUIRE(prof_hw_init("spin", WARPS ",sm__no_such_counter.sum") == EINVAL);
  REQUIRE(prof_hw_all_passes_submitted());

  struct measurement throughput = measure(device, THROUGHPUT);
  REQUIRE(throughput.passes > 1 && is_percentage(&throughput, THROUGHPUT));

  CUcontext current;
  CUDA(cuCtxGetCurrent(&current));
  REQUIRE(current == device.context);
  launch(device.spin, 1, NULL);
  CUDA(cuCtxSynchronize());
  return 0;
}
