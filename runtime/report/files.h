/* Writes a profile in the formats of docs/profiles.md. Uses neither stdio nor malloc. */
#ifndef PROF_REPORT_FILES_H
#define PROF_REPORT_FILES_H

#include "base/memory.h"
#include "base/text.h"
#include "profile/profile.h"

enum { PROFILE_FORMAT_VERSION = 1 };

/* The first event of a trace, which says when and where it began. */
#define TRACE_HEADER_NAME "prof_run"

/* The names that JSON gives these. */
extern const char *const memory_names[MEMORY_KIND_COUNT];
extern const char *const moment_names[PROFILE_MOMENT_COUNT];

void json_write(struct text *out, const struct profile *profile);

/* With its quotes; NULL is null. */
void json_write_string(struct text *out, const char *string);
void json_write_shape(struct text *out, const struct launch_shape *shape); /* each after a comma */

/* `value` names what the flame graph shows at first; NULL leaves that to the page. False if memory
 * ran out. */
bool html_write(struct text *out, const struct profile *profile, const char *value,
                struct scratch *scratch);

enum csv_table { CSV_TIMING, CSV_MEMORY };

/* False if memory ran out. */
bool csv_write(struct text *out, const struct profile *profile, enum csv_table table,
               struct scratch *scratch);

#endif
