/* The functions of <prof/hw.h>. */
#include "prof/hw.h"

#include "base/compiler.h"
#include "features/hardware_metrics/measurement.h"
#include "process/lifecycle.h"

EXPORTED int prof_hw_enabled(void) {
  lifecycle_start();
  return hw_is_enabled();
}

EXPORTED int prof_hw_init(const char *label, const char *metrics) {
  lifecycle_start();
  return hw_init(label, metrics);
}

EXPORTED void prof_hw_begin_pass(void) { hw_begin_pass(); }
EXPORTED void prof_hw_end_pass(void) { hw_end_pass(); }
EXPORTED int prof_hw_all_passes_submitted(void) { return !hw_needs_pass(); }
EXPORTED int prof_hw_finalize(FILE *out) { return hw_finalize(out); }
