#include "pass/Cuda.h"

#include "llvm/IR/Module.h"

#include "pass/CallSites.h"

using namespace llvm;

namespace profrewrite {
namespace {

// The driver and cudart share these numbers. After either, the stream is still being captured.
constexpr uint64_t AlreadyCapturing = 401, WrongThread = 908;

Value *differsFrom(CallBase &Call, uint64_t Result, Instruction *Before) {
  return IRBuilder<>(Before).CreateICmpNE(&Call, ConstantInt::get(Call.getType(), Result));
}

void bracketBegin(CallBase &Call, Runtime &Calls) {
  Calls.notify(&Call, PROF_ABI_CAPTURE_BEGINS, Call.getArgOperand(0));
  Instruction *Next = after(Call);
  Value *HasFailed = differsFrom(Call, 0, Next),
        *WasIdle = differsFrom(Call, AlreadyCapturing, Next);
  Calls.notifyIf(Next, IRBuilder<>(Next).CreateAnd(HasFailed, WasIdle), PROF_ABI_CAPTURE_ENDED,
                 Call.getArgOperand(0));
}

void bracketEnd(CallBase &Call, Runtime &Calls) {
  Instruction *Next = after(Call);
  Calls.notifyIf(Next, differsFrom(Call, WrongThread, Next), PROF_ABI_CAPTURE_ENDED,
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

// By the start of the name after "cu" or "cuda", so that versions and _ptsz forms match too.
constexpr std::pair<StringLiteral, void (*)(CallBase &, Runtime &)> Watched[] = {
    {"StreamBeginCapture", bracketBegin},    {"StreamEndCapture", bracketEnd},
    {"StreamDestroy", bracketEnd},           {"LaunchHostFunc", wrapHostFunction},
    {"StreamAddCallback", wrapHostFunction},
};

} // namespace

bool reportCudaEvents(Module &M, Runtime &Calls) {
  bool HasChanged = false;
  for (Function &Callee : M) {
    StringRef Name = Callee.getName();
    if (!Name.consume_front("cuda") && !Name.consume_front("cu")) continue;
    for (auto [Start, Report] : Watched) {
      if (Name.take_front(Start.size()) != Start ||
          Callee.arg_size() < (Report == wrapHostFunction ? 2U : 1U) ||
          !Callee.getArg(0)->getType()->isPointerTy() || !Callee.getReturnType()->isIntegerTy())
        continue;
      for (CallBase *Call : callsTo(&Callee)) {
        Report(*Call, Calls);
        HasChanged = true;
      }
    }
  }
  return HasChanged;
}

} // namespace profrewrite
