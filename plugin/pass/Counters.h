// Counts calls with inline code, in two steps. Before inlining, each function adds to a counter
// that it finds through a placeholder call, which the optimiser can merge and hoist. After it, the
// calls that are left become reads of a thread-local pointer.
#ifndef PROFREWRITE_PASS_COUNTERS_H
#define PROFREWRITE_PASS_COUNTERS_H

#include "pass/Registration.h"

namespace llvm {
class Module;
} // namespace llvm

namespace profrewrite {

class Runtime;
struct Tags;

void addCounters(llvm::Module &M, const Tags &Found, Runtime &Calls);

/// Returns whether the module changed.
bool lowerCounters(llvm::Module &M, const LinkOptions &Options);

} // namespace profrewrite

#endif
