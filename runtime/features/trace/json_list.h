/* A JSON list that grows on disk, and is whole after each write. If the process is killed during
 * one, the list lacks only its closing bracket, which the trace format allows. There is one, for
 * the writer's thread. A function that can fail returns 0 or an errno value. */
#ifndef PROF_TRACE_JSON_LIST_H
#define PROF_TRACE_JSON_LIST_H

#include "base/text.h"

/* Replaces the file with an empty list. */
int json_list_open(const char *path);

struct text *json_list_begin_item(void);
void json_list_end_item(void);

uint64_t json_list_size(void);

/* Writes what is pending. After a failure, the file stays as it was before. */
int json_list_commit(void);
int json_list_close(void);

#endif
