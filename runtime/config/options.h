/* The PROF_* environment variables. They are read once, at start, and are constant afterwards. */
#ifndef PROF_CONFIG_OPTIONS_H
#define PROF_CONFIG_OPTIONS_H

#include "base/words.h"
#include "config/exclusions.h"
#include "config/schedule_plan.h"
#include "report/style.h"

enum switch_setting { SWITCH_UNSET, SWITCH_OFF, SWITCH_ON };
enum sync_scope { SYNC_UNSET, SYNC_DEVICE, SYNC_ALL, SYNC_NONE };

struct hw_metrics_option {
  enum switch_setting setting;
  const char *names; /* a list with commas, or NULL for the defaults */
};

struct options {
  enum switch_setting help, enable, signals, gpu, nvtx, sample, cpu, listen;
  enum sync_scope sync;
  struct report_style report;
  struct word output; /* a list of names */
  struct word trace, step, ranks;
  uint64_t sample_rate; /* for each second of a thread's processor time */
  uint64_t flush_ns;    /* 0: never */
  struct schedule_plan schedule;
  struct exclusion *exclusions;
  bool is_adaptive;
  struct hw_metrics_option hw_metrics;
};

extern HIDDEN struct options options;

/* Sets `options` from NAME=VALUE strings, warns of mistakes, and prints the help if asked. */
void options_read(char **environment);

#endif
