#include "pass/Events.h"

#include "llvm/IR/Module.h"

#include "Watched.h"
#include "pass/CallSites.h"
#include "pass/Cuda.h"

using namespace llvm;

namespace profrewrite {
namespace {

// UBSan takes noreturn away, and follows the call with a check that always fails.
bool neverReturns(CallBase &Call) {
  auto *Invoke = dyn_cast<InvokeInst>(&Call);
  auto *Check =
      dyn_cast<BranchInst>(Invoke ? &Invoke->getNormalDest()->front() : Call.getNextNode());
  return Call.doesNotReturn() ||
         (Check && Check->isConditional() && Check->getMetadata("nosanitize") &&
          isa<ConstantInt>(Check->getCondition()));
}

CallShape shapeOf(CallBase &Call) {
  CallResult Result = neverReturns(Call)              ? CallResult::NeverReturns
                      : Call.getType()->isIntegerTy() ? CallResult::Integer
                      : Call.getType()->isPointerTy() ? CallResult::Pointer
                                                      : CallResult::Other;
  return {Call.arg_size(), !Call.arg_empty() && Call.getArgOperand(0)->getType()->isPointerTy(),
          Result};
}

void reportSetjmp(CallBase &Call, Runtime &Calls) {
  Value *Mark = Calls.notify(&Call, PROF_ABI_BEFORE_SETJMP, nullptr);
  Calls.notifyIf(after(Call), &Call, PROF_ABI_JUMP_LANDED, Mark);
}

void reportFrame(Instruction &Before, prof_abi_event Event, Runtime &Calls) {
  Calls.notify(&Before, Event, Calls.frame(&Before));
}

void reportResult(CallBase &Call, prof_abi_event Event, Runtime &Calls) {
  Calls.notify(after(Call), Event, &Call);
}

// Fills in a struct prof_abi_signal_call. sigaction's result says whether it wrote anything.
void reportSignalCall(CallBase &Call, bool IsSigaction, Runtime &Calls) {
  Value *Number = Call.getArgOperand(0), *Last = Call.getArgOperand(Call.arg_size() - 1);
  if (Number->getType() != Calls.Int32 || !Last->getType()->isPointerTy()) return;
  SmallVector<Use *> Uses(make_pointer_range(Call.uses()));
  auto *Type = StructType::get(Calls.BytePointer, Calls.BytePointer, Calls.Int32);
  Value *Report = IRBuilder<>(&Call.getFunction()->getEntryBlock().front()).CreateAlloca(Type);
  Instruction *Next = after(Call);
  BuilderAt Builder(Next);
  Value *Given = Builder.CreatePointerCast(IsSigaction ? Last : &Call, Calls.BytePointer);
  Value *None = Constant::getNullValue(Calls.BytePointer);
  Value *Handler = Builder.CreateStructGEP(Type, Report, 0);
  Builder.CreateStore(IsSigaction ? None : Given, Handler);
  Builder.CreateStore(IsSigaction ? Given : None, Builder.CreateStructGEP(Type, Report, 1));
  Builder.CreateStore(Number, Builder.CreateStructGEP(Type, Report, 2));
  if (IsSigaction)
    return Calls.notifyIf(Next, Builder.CreateIsNull(&Call), PROF_ABI_SIGNAL_ACTION_SET, Report);
  Calls.notify(Next, PROF_ABI_SIGNAL_ACTION_SET, Report);
  BuilderAt After(Next);
  Value *Shown =
      After.CreatePointerCast(After.CreateLoad(Calls.BytePointer, Handler), Call.getType());
  for (Use *Each : Uses) Each->set(Shown);
}

void report(CallBase &Call, WatchedKind Kind, Runtime &Calls) {
  switch (Kind) {
  case WatchedKind::Setjmp:
    return reportSetjmp(Call, Calls);
  case WatchedKind::Longjmp:
    return reportFrame(Call, PROF_ABI_BEFORE_LONGJMP, Calls);
  case WatchedKind::Exit:
    return reportFrame(Call, PROF_ABI_EXITING, Calls);
  case WatchedKind::Duplicate:
    return reportResult(Call, PROF_ABI_DUPLICATED_TO, Calls);
  case WatchedKind::Reopen:
    return reportResult(Call, PROF_ABI_REOPENED, Calls);
  case WatchedKind::Signal:
  case WatchedKind::Sigaction:
    return reportSignalCall(Call, Kind == WatchedKind::Sigaction, Calls);
  case WatchedKind::BeginCapture:
    return reportBeginCapture(Call, Calls);
  case WatchedKind::EndCapture:
    return reportEndCapture(Call, Calls);
  case WatchedKind::HostFunction:
    return wrapHostFunction(Call, Calls);
  }
}

void reportReturnsOfMain(Function *Main, Runtime &Calls) {
  // In C, main may call itself.
  if (!Main || !callsTo(Main).empty()) return;
  SmallVector<Instruction *> Returns;
  for (BasicBlock &Block : *Main)
    if (isa<ReturnInst>(Block.getTerminator()) && !Block.getTerminatingMustTailCall())
      Returns.push_back(Block.getTerminator());
  for (Instruction *Return : Returns) reportFrame(*Return, PROF_ABI_EXITING, Calls);
}

} // namespace

ReportedCalls reportWatchedCalls(Module &M, Runtime &Calls) {
  ReportedCalls Reported;
  for (Function &Callee : M) {
    const WatchedCall *Watched = findWatchedCall(Callee.getName());
    if (!Watched) continue;
    for (CallBase *Call : callsTo(&Callee)) {
      if (!Watched->accepts(shapeOf(*Call))) continue;
      report(*Call, Watched->Kind, Calls);
      Reported.HasAny = true;
      Reported.HasCuda |= Watched->isCuda();
      Reported.HasSignals |= Watched->isAboutSignals();
    }
  }
  return Reported;
}

void reportCatchesAndEndOfMain(Module &M, Runtime &Calls) {
  // An exception may have passed through C functions, which have no cleanups.
  for (CallBase *Call : callsTo(M.getFunction("__cxa_begin_catch")))
    reportFrame(*Call, PROF_ABI_CAUGHT, Calls);
  reportReturnsOfMain(M.getFunction("main"), Calls);
}

} // namespace profrewrite
