// Finds the calls of library functions, and the places around them.
#ifndef PROFREWRITE_PASS_CALLSITES_H
#define PROFREWRITE_PASS_CALLSITES_H

#include "llvm/IR/Instructions.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

namespace profrewrite {

/// None for a function that is absent, or that is the program's own static one.
inline llvm::SmallVector<llvm::CallBase *> callsTo(llvm::Function *Callee) {
  llvm::SmallVector<llvm::CallBase *> Calls;
  if (!Callee || Callee->hasLocalLinkage()) return Calls;
  for (llvm::User *Use : Callee->users())
    if (auto *Call = llvm::dyn_cast<llvm::CallBase>(Use))
      if (Call->getCalledOperand() == Callee && !Call->isMustTailCall()) Calls.push_back(Call);
  return Calls;
}

/// The instruction before which code runs when the call has returned.
inline llvm::Instruction *after(llvm::CallBase &Call) {
  auto *Invoke = llvm::dyn_cast<llvm::InvokeInst>(&Call);
  if (!Invoke) return Call.getNextNode();
  return &*llvm::SplitEdge(Invoke->getParent(), Invoke->getNormalDest())->getFirstInsertionPt();
}

} // namespace profrewrite

#endif
