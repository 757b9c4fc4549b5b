/* A queue of events that have yet to become JSON, in a nameless file beside the trace. For the
 * writer's thread. A function that can fail returns 0 or an errno value. */
#ifndef PROF_TRACE_BACKLOG_H
#define PROF_TRACE_BACKLOG_H

#include "features/trace/events.h"

int backlog_open(const char *trace_path);
int backlog_add(const struct trace_event *events, size_t count);
int backlog_take(struct trace_event *events, size_t room, size_t *count);
void backlog_close(void);

#endif
