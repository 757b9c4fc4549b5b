/* The limits that docs/limits.md states. A test build may lower them. */
#ifndef PROF_RECORD_LIMITS_H
#define PROF_RECORD_LIMITS_H

#include <stdbool.h>

#ifndef LIMIT_DIVISOR
#define LIMIT_DIVISOR 1
#endif

enum {
  MAX_TREE_NODES = 1000000 / LIMIT_DIVISOR, /* on one thread */
  MAX_RUN_TIME_LABELS = 250000 / LIMIT_DIVISOR,
  MAX_OPEN_MARKERS = 250000 / LIMIT_DIVISOR, /* on one thread */
  MAX_OPEN_TASKS = 1000000 / LIMIT_DIVISOR,  /* spans and coroutines */
  MAX_RECORDERS = 65535,                     /* one for each live thread */
  MAX_SIGNAL_NESTING = 8,                    /* handlers that each interrupt the runtime */
  MAX_TAGS = 100,                            /* of one label */
  MAX_COUNTERS = 256,
  MAX_TRACE_BYTES = 500000000 / LIMIT_DIVISOR, /* the most that a browser reads as one string */
};

enum limit {
  LIMIT_MEMORY,
  LIMIT_TREE_NODES,
  LIMIT_RUN_TIME_LABELS,
  LIMIT_OPEN_MARKERS,
  LIMIT_OPEN_TASKS,
  LIMIT_RECORDERS,
  LIMIT_SIGNAL_NESTING,
  LIMIT_TAGS,
  LIMIT_COUNTERS,
  LIMIT_COUNT
};

/* Warns, once for each limit. Safe on any thread. */
void limit_reached(enum limit limit);
bool limit_was_reached(void);

#endif
