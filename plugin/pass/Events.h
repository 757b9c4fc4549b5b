// Tells the runtime of the calls that change what its records mean: jumps, exits, and redirections
// of standard error.
#ifndef PROFREWRITE_PASS_EVENTS_H
#define PROFREWRITE_PASS_EVENTS_H

#include "pass/Runtime.h"

namespace profrewrite {

/// A module with no sites reports only the rare calls, so that most such files stay as they are.
/// Returns whether the module changed.
bool reportEvents(llvm::Module &M, Runtime &Calls, bool HasSites);

} // namespace profrewrite

#endif
