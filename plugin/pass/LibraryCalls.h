// The ranges that calls= puts around calls.
#ifndef PROFREWRITE_PASS_LIBRARYCALLS_H
#define PROFREWRITE_PASS_LIBRARYCALLS_H

#include "pass/Registration.h"
#include "pass/Runtime.h"

namespace profrewrite {

std::vector<std::pair<llvm::CallBase *, Site>> findLibraryCalls(llvm::Module &M,
                                                                const Findings &Chosen);

/// `Personality` is one that the module uses, or null.
void wrapLibraryCall(llvm::CallBase &Call, const Site &Where, llvm::Constant *Personality,
                     Runtime &Calls);

} // namespace profrewrite

#endif
