/* The names and values of one measurement of hardware metrics. It belongs to one thread. */
#ifndef PROF_HARDWARE_METRICS_RESULTS_H
#define PROF_HARDWARE_METRICS_RESULTS_H

#include <stdio.h>

#include "base/memory.h"
#include "features/hardware_metrics/module.h"

struct hw_results {
  struct scratch memory;
  char *label;
  char **names;
  struct hw_value *values;
  size_t count;
  unsigned long passes;
};

/* Fills zeroed results from a list with commas. Returns false if there is no memory. */
bool hw_results_prepare(struct hw_results *results, const char *label, const char *list);

/* Returns false if a write failed. */
bool hw_results_print(const struct hw_results *results, FILE *file);

#endif
