#include "pass/LibraryCalls.h"

#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Local.h"

#include "Compat.h"
#include "pass/CallSites.h"

using namespace llvm;

namespace profrewrite {

// A name that asm gave begins with a mark. Clang gives the body that _FORTIFY_SOURCE has for one of
// libc's functions a name of its own.
static StringRef symbolOf(const Function &F) {
  StringRef Name = GlobalValue::dropLLVMManglingEscape(F.getName());
  Name.consume_back(".inline");
  return Name;
}

// Such a body, which ends by calling the real function.
static bool standsFor(const Function &Caller, StringRef Symbol) {
  return symbolOf(Caller) == Symbol &&
         (Caller.hasAvailableExternallyLinkage() || Caller.getName() != Symbol);
}

std::vector<std::pair<CallBase *, Site>> findLibraryCalls(Module &M, const Findings &Chosen) {
  std::vector<std::pair<CallBase *, Site>> Found;
  if (Chosen.Callees.empty()) return Found;
  for (Function &Caller : M)
    for (BasicBlock &Block : Caller)
      for (Instruction &Each : Block) {
        auto *Call = dyn_cast<CallBase>(&Each);
        auto *Callee = Call && !Call->isMustTailCall()
                           ? dyn_cast<Function>(Call->getCalledOperand()->stripPointerCasts())
                           : nullptr;
        auto Entry = Callee ? Chosen.Callees.find(symbolOf(*Callee).str()) : Chosen.Callees.end();
        if (Entry != Chosen.Callees.end() && !standsFor(Caller, Entry->first))
          Found.emplace_back(Call, Entry->second);
      }
  return Found;
}

// Gives a call that has no landing pad one that only passes the exception on.
static InvokeInst *asInvoke(CallInst &Call, Constant *Personality, Runtime &Calls) {
  Function &F = *Call.getFunction();
  if (!F.hasPersonalityFn())
    F.setPersonalityFn(
        Personality ? Personality
                    : cast<Constant>(F.getParent()
                                         ->getOrInsertFunction("__gcc_personality_v0",
                                                               FunctionType::get(Calls.Int32, true))
                                         .getCallee()));
  IRBuilder<> Builder(BasicBlock::Create(F.getContext(), "prof.unwind", &F));
  LandingPadInst *Pad =
      Builder.CreateLandingPad(StructType::get(Calls.BytePointer, Calls.Int32), 0);
  Builder.CreateResume(Pad);
  BasicBlock *Block = Call.getParent();
  changeToInvokeAndSplitBasicBlock(&Call, Pad->getParent());
  return cast<InvokeInst>(Block->getTerminator());
}

void wrapLibraryCall(CallBase &Original, const Site &Where, Constant *Personality, Runtime &Calls) {
  CallBase *Call = &Original;
  // Or the optimiser could move the call out of its range.
  compat::dropPurity<Attribute>(*Call);
  compat::dropPurity<Attribute>(*cast<Function>(Call->getCalledOperand()->stripPointerCasts()));
  gatherAllocas(*Call->getFunction());
  Value *Token = Calls.begin(Call, Where);
  if (isa<CallInst>(Call) && !Call->doesNotThrow() && !Call->getFunction()->doesNotThrow())
    Call = asInvoke(*cast<CallInst>(Call), Personality, Calls);
  if (auto *Invoke = dyn_cast<InvokeInst>(Call)) {
    BasicBlock *OwnPad =
        SplitBlockPredecessors(Invoke->getUnwindDest(), {Invoke->getParent()}, ".prof");
    OwnPad->getLandingPadInst()->setCleanup(true);
    Calls.end(OwnPad->getTerminator(), Token);
  }
  Calls.end(after(*Call), Token);
}

} // namespace profrewrite
