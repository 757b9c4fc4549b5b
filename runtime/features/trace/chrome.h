/* Writes events in Chrome's trace format, as docs/long-runs.md describes. For the writer's thread.
 * A function that can fail returns 0 or an errno value. */
#ifndef PROF_TRACE_CHROME_H
#define PROF_TRACE_CHROME_H

#include "features/trace/events.h"

enum { CHROME_SHORTEST_EVENT = 60 };

int chrome_open(const char *path);

/* False if the file has reached its cap. */
bool chrome_add(const struct trace_event *event);

int chrome_commit(void);
int chrome_close(void);

#endif
