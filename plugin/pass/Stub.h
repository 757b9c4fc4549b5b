// The constructor that connects an executable or a shared library to the runtime.
#ifndef PROFREWRITE_PASS_STUB_H
#define PROFREWRITE_PASS_STUB_H

#include "pass/Registration.h"
#include "pass/Runtime.h"

namespace profrewrite {

/// A passive one only joins a runtime that is there, and says nothing if there is none.
void addStub(llvm::Module &M, Runtime &Calls, const LinkOptions &Options, bool IsPassive);

/// A later constructor, which reports PROF_ABI_PATTERNS.
void addListOfPatterns(llvm::Module &M, Runtime &Calls, llvm::StringRef Patterns);

} // namespace profrewrite

#endif
