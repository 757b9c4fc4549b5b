// Tells the runtime when it must not wait for the device: during stream capture, and in host
// functions.
#ifndef PROFREWRITE_PASS_CUDA_H
#define PROFREWRITE_PASS_CUDA_H

#include "pass/Runtime.h"

namespace profrewrite {

/// Returns whether the module changed.
bool reportCudaEvents(llvm::Module &M, Runtime &Calls);

} // namespace profrewrite

#endif
