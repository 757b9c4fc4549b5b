/* Rewrites one source, in a child process, so that a crash of Clang stops no build. */
#ifndef PROFREWRITE_SOURCES_H
#define PROFREWRITE_SOURCES_H

#include "children.h"
#include "plan.h"

/* The status is an enum rewrite_result, or any other for a crash. With no folder, it prints. */
struct outcome source_rewrite(const struct source *source, const struct words *options,
                              const char *overlay_folder);

#endif
