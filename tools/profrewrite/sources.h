/* Rewrites sources, each in a child process, so that a crash of Clang stops no build. */
#ifndef PROFREWRITE_SOURCES_H
#define PROFREWRITE_SOURCES_H

#include "children.h"
#include "plan.h"

/* The status is an enum rewrite_result, or any other for a crash. With no folder, it prints. */
struct outcome source_rewrite(const struct source *source, const struct words *options,
                              const char *overlay_folder);

/* Puts the source's changes, if it has any, into the overlay. Returns its warnings. It exits if a
 * mark is wrong. */
const char *source_prepare(const struct source *source, const struct words *options);

bool source_has_changes(const struct source *source);

/* The text of a file in the source's folder of the overlay, or NULL. */
char *source_note(const struct source *source, const char *name);

/* Says that nothing in the source is profiled. */
char *source_warning(const struct source *source, const char *reason);

/* What the compiler has turned out to read of the source, or not to. */
const char *source_warnings_of_use(const struct source *source);

/* Whether the compiler can be run again: a pipe can be read only once. */
bool sources_can_repeat(const struct plan *plan);

#endif
