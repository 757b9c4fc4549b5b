// Nsight Compute sees the same kernels and device time, in all and inside a range, which it knows
// of through NVTX.
// ENV: PROF_GPU=1
// SLOW
#include <sys/wait.h>

#include "device.h"
#include "scenario.h"

#define DURATION "gpu__time_duration.sum"

struct kernels {
  double count, milliseconds;
};

PROF static void inner(struct device device) { launch(device.spin, 5, NULL); }

PROF static void outer(struct device device) {
  launch(device.spin, 10, NULL);
  inner(device);
  inner(device);
}

/* It reads a value such as "5,001,216". */
static double number_in(const char *text) {
  char digits[32] = "";
  for (size_t used = 0; *text != '"' && *text && used < sizeof digits - 1; text++)
    if (*text != ',') digits[used++] = *text;
  return strtod(digits, NULL);
}

static void skip(const char *reason) {
  fprintf(stderr, "%s\n", reason);
  _exit(SKIPPED);
}

/* Runs this program again, under ncu, which prints a line for each kernel. */
static struct kernels ask_ncu(const char *program, const char *filter) {
  static const char before_value[] = "\"" DURATION "\",\"";
  char command[4096], line[4096];
  snprintf(
      command, sizeof command,
      "PROF_GPU=0 PROF_OUTPUT=under_ncu.json ncu --csv --print-units base --clock-control none "
      "--metrics " DURATION " %s '%s' under-ncu 2>&1",
      filter, program);
  FILE *output = popen(command, "r");
  REQUIRE(output);
  struct kernels kernels = {0};
  bool is_refused = false;
  while (fgets(line, sizeof line, output)) {
    fprintf(stderr, "ncu: %s", line);
    is_refused |= strstr(line, "ERR_NVGPUCTRPERM") || strstr(line, "Failed to initialize the prof");
    const char *name = strstr(line, before_value);
    const char *unit_end = name ? strstr(name + strlen(before_value), "\",\"") : NULL;
    if (!unit_end) continue;
    kernels.count++;
    kernels.milliseconds += number_in(unit_end + strlen("\",\"")) / 1e6;
  }
  int status = pclose(output);
  if (WEXITSTATUS(status) == 127) skip("ncu is not installed");
  if (is_refused) skip("ncu may not read the counters here");
  REQUIRE(status == 0);
  return kernels;
}

static void expect_as_ncu(const char *text, const char *label, struct kernels truth) {
  expect(text, label, "Kernels", truth.count);
  expect_within(text, label, "Device", 0.98 * truth.milliseconds, 1.02 * truth.milliseconds);
}

int main(int argc, char **argv) {
  if (argc > 1) {
    outer(use_device(0));
    return 0;
  }
  struct kernels all = ask_ncu(argv[0], ""),
                 inside = ask_ncu(argv[0], "--nvtx --nvtx-include inner/");
  outer(use_device(0));
  const char *text = report(0);
  expect_as_ncu(text, "outer", all);
  expect_as_ncu(text, "inner", inside);
}
