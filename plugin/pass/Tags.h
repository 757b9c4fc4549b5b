// Finds the sites that the AST action wrote into the program.
#ifndef PROFREWRITE_PASS_TAGS_H
#define PROFREWRITE_PASS_TAGS_H

#include "llvm/ADT/MapVector.h"

#include "Site.h"

namespace llvm {
class CallInst;
class Function;
class Module;
} // namespace llvm

namespace profrewrite {

struct Tags {
  llvm::MapVector<llvm::Function *, Site> Functions;
  std::vector<std::pair<llvm::CallInst *, Site>> Markers; ///< The calls are still in place
  bool HasChangedModule = false;
};

/// Also erases the prof annotations, which would keep unused functions alive. Those that name
/// a callee for calls= go to findings().
Tags takeTags(llvm::Module &M);

} // namespace profrewrite

#endif
