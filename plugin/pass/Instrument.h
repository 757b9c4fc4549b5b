// The pass: turns the tags that the AST action left into calls on the runtime.
#ifndef PROFREWRITE_PASS_INSTRUMENT_H
#define PROFREWRITE_PASS_INSTRUMENT_H

#include "pass/Registration.h"

namespace llvm {
class Module;
} // namespace llvm

namespace profrewrite {

/// Returns whether the module changed.
bool instrumentModule(llvm::Module &M, const LinkOptions &Options);

} // namespace profrewrite

#endif
