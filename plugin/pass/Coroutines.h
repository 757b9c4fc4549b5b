// Times a coroutine over the stretches in which it runs.
#ifndef PROFREWRITE_PASS_COROUTINES_H
#define PROFREWRITE_PASS_COROUTINES_H

#include "pass/Runtime.h"

namespace profrewrite {

/// Returns false, and changes nothing, if `F` is not a coroutine.
bool wrapCoroutine(llvm::Function &F, const Site &Where, Runtime &Calls);

} // namespace profrewrite

#endif
