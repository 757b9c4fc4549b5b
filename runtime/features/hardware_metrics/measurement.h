/* The work behind <prof/hw.h>, whose functions these match. */
#ifndef PROF_FEATURES_HARDWARE_METRICS_MEASUREMENT_H
#define PROF_FEATURES_HARDWARE_METRICS_MEASUREMENT_H

#include <stdbool.h>
#include <stdio.h>

bool hw_is_enabled(void);
int hw_init(const char *label, const char *metrics);
void hw_begin_pass(void);
void hw_end_pass(void);
bool hw_needs_pass(void);
int hw_finalize(FILE *out);

#endif
