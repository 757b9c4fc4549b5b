/* The page in page/, filled with a profile. */
#ifndef PROF_TOOL_HTML_H
#define PROF_TOOL_HTML_H

#include "base/text.h"
#include "profile/profile.h"

/* `value` is what the flame graph shows at first. */
void html_write(struct text *out, const struct profile *profile, const char *value);

#endif
