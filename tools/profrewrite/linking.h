/* Instrumented code finds the runtime by itself, so a link gets no flag of ours unless it turns out
 * to need one: for the C API, for link=explicit, or because the program is static. */
#ifndef PROFREWRITE_LINKING_H
#define PROFREWRITE_LINKING_H

#include "children.h"
#include "plan.h"

/* Judges by a run of the command. */
bool link_lacks_runtime(const struct plan *plan, struct outcome outcome);

/* The command, made to fail on a missing symbol. Empty if it does so already, or makes a library.
 */
struct words link_strictly(const struct plan *plan, const struct words *command);

struct words link_with_runtime(const struct plan *plan, const struct words *command);

#endif
