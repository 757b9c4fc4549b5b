/* prof_tag: files a call under "LABEL [TAG]". Safe on any thread. */
#ifndef PROF_FEATURES_TAGS_H
#define PROF_FEATURES_TAGS_H

#include <stdarg.h>

/* Tags the calling thread's innermost range, if it has one. Keeps errno. */
void tags_set(const char *format, va_list arguments);

#endif
