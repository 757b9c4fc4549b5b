/* What libprofcupti.so offers for hardware metrics. The runtime has one measurement at a time, and
 * calls these one at a time, on any thread: open, pairs of begin_pass and end_pass, read, close. */
#ifndef PROF_HARDWARE_METRICS_MODULE_H
#define PROF_HARDWARE_METRICS_MODULE_H

#include <stdbool.h>
#include <stddef.h>

#define HW_MODULE_TABLE "prof_module_hw"

struct hw_failure {
  int error;         /* one of the errno values in <prof/hw.h> */
  char message[512]; /* the cause and the remedy */
};

/* A metric's value as text, since the runtime does no floating-point arithmetic. */
struct hw_value {
  char text[32];
};

/* A function that returns false has filled `failure`, and only `close` may follow it. */
struct hw_module {
  /* `context` is a CUcontext, or NULL if the program's thread has none. The names must last until
   * `close`. Their letter case may be corrected. */
  bool (*open)(void *context, char **names, size_t count, struct hw_failure *failure);
  bool (*begin_pass)(struct hw_failure *failure);
  bool (*end_pass)(bool *is_last, struct hw_failure *failure);
  /* After the last pass: a value for each name. */
  bool (*read)(struct hw_value *values, struct hw_failure *failure);
  void (*close)(void);
};

#endif
