// Tells the runtime of what changes the meaning of its records: the calls that Watched.h lists,
// catch clauses, and the return from main.
#ifndef PROFREWRITE_PASS_EVENTS_H
#define PROFREWRITE_PASS_EVENTS_H

#include "pass/Runtime.h"

namespace profrewrite {

struct ReportedCalls {
  bool HasAny = false, HasCuda = false, HasSignals = false;
};

ReportedCalls reportWatchedCalls(llvm::Module &M, Runtime &Calls);

/// This is only for a module with sites, so that most other files stay as they are.
void reportCatchesAndEndOfMain(llvm::Module &M, Runtime &Calls);

} // namespace profrewrite

#endif
