/* Runs the compiler once the sources are ready. Whatever goes wrong on our side, a command that
 * works without the launcher still works, and the compiler's messages are about the user's text. */
#ifndef PROFREWRITE_COMPILE_H
#define PROFREWRITE_COMPILE_H

#include "children.h"
#include "plan.h"

/* Each adds warnings of its own to the compiler's messages. */
struct outcome compile_with_plugin(const struct plan *plan, const struct words *command,
                                   const struct words *options);
struct outcome compile_rewritten(const struct plan *plan, const struct words *command);

/* The text as the user wrote it, but with no complaint about its annotations. */
struct outcome compile_original(const struct plan *plan, const struct words *command);

#endif
