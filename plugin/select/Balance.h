// Finds, at compile time, the ways out of a function that skip the end of a marker.
#ifndef PROFREWRITE_SELECT_BALANCE_H
#define PROFREWRITE_SELECT_BALANCE_H

#include "llvm/ADT/ArrayRef.h"

#include "select/Markers.h"

namespace profrewrite {

/// `Markers` are all those in the body of `Function`.
void checkBalance(const clang::FunctionDecl &Function, llvm::ArrayRef<Marker> Markers,
                  Reporter &Report);

} // namespace profrewrite

#endif
