// Tells the runtime when it must not wait for the device: during stream capture, and in host
// functions.
#ifndef PROFREWRITE_PASS_CUDA_H
#define PROFREWRITE_PASS_CUDA_H

#include "pass/Runtime.h"

namespace profrewrite {

void reportBeginCapture(llvm::CallBase &Call, Runtime &Calls);
void reportEndCapture(llvm::CallBase &Call, Runtime &Calls);
void wrapHostFunction(llvm::CallBase &Call, Runtime &Calls);

} // namespace profrewrite

#endif
