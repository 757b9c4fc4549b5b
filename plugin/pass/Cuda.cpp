#include "pass/Cuda.h"

#include "llvm/IR/Module.h"

#include "pass/CallSites.h"
#include "prof/detail/constants.h"

using namespace llvm;

namespace profrewrite {

static Value *differsFrom(CallBase &Call, uint64_t Result, Instruction *Before) {
  return IRBuilder<>(Before).CreateICmpNE(&Call, ConstantInt::get(Call.getType(), Result));
}

void reportBeginCapture(CallBase &Call, Runtime &Calls) {
  Calls.notify(&Call, PROF_ABI_CAPTURE_BEGINS, Call.getArgOperand(0));
  Instruction *Next = after(Call);
  Value *HasFailed = differsFrom(Call, 0, Next),
        *WasIdle = differsFrom(Call, PROF_CUDA_ALREADY_CAPTURING, Next);
  Calls.notifyIf(Next, IRBuilder<>(Next).CreateAnd(HasFailed, WasIdle), PROF_ABI_CAPTURE_ENDED,
                 Call.getArgOperand(0));
}

void reportEndCapture(CallBase &Call, Runtime &Calls) {
  Instruction *Next = after(Call);
  Calls.notifyIf(Next, differsFrom(Call, PROF_CUDA_WRONG_THREAD, Next), PROF_ABI_CAPTURE_ENDED,
                 Call.getArgOperand(0));
}

// The function may be called directly too, so the driver gets a wrapper. A function that is not
// known here is left to the runtime, which recognises the driver's threads.
void wrapHostFunction(CallBase &Call, Runtime &Calls) {
  auto *Target = dyn_cast<Function>(Call.getArgOperand(1));
  if (!Target || Target->isVarArg() || !Target->getReturnType()->isVoidTy()) return;
  Function *Wrapper = Function::createWithDefaultAttr(
      Target->getFunctionType(), GlobalValue::InternalLinkage, Target->getAddressSpace(),
      Target->getName() + ".host_function", Call.getModule());
  IRBuilder<> Builder(BasicBlock::Create(Call.getContext(), "", Wrapper));
  SmallVector<Value *> Arguments;
  for (Argument &Parameter : Wrapper->args()) Arguments.push_back(&Parameter);
  CallInst *Inner = Builder.CreateCall(Target, Arguments);
  ReturnInst *Return = Builder.CreateRetVoid();
  Calls.notify(Inner, PROF_ABI_HOST_FUNCTION, Builder.getInt64(1));
  Calls.notify(Return, PROF_ABI_HOST_FUNCTION, Builder.getInt64(0));
  Call.setArgOperand(1, Wrapper);
}

} // namespace profrewrite
