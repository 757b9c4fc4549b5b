/* The thread that empties the rings and writes the trace. It alone touches the files. */
#ifndef PROF_TRACE_WRITER_H
#define PROF_TRACE_WRITER_H

#include "config/file_names.h"
#include "features/trace/events.h"

void trace_writer_start(void);
bool trace_writer_exists(void);

/* These need the cycle's lock. A file holds the events between the two ticks. */
void trace_writer_open(struct file_name name, uint64_t since);
void trace_writer_close(uint64_t until);
void trace_writer_await(void);

/* For whoever holds that lock. */
struct trace_ring *trace_writer_own_ring(void);

/* Wakes the writer, and waits for as long as it makes progress. False, after a warning, if it is
 * stuck. Safe on any thread and in signal handlers. */
bool trace_writer_wait_until(bool (*is_done)(const void *context), const void *context);

#endif
