#include "pass/Events.h"

#include "llvm/IR/Module.h"

#include "pass/CallSites.h"

using namespace llvm;

namespace profrewrite {
namespace {

void reportSetjmp(CallBase &Call, prof_abi_event Event, Runtime &Calls) {
  if (!Call.getType()->isIntegerTy()) return;
  Value *Mark = Calls.notify(&Call, PROF_ABI_BEFORE_SETJMP, nullptr);
  Calls.notifyIf(after(Call), &Call, Event, Mark);
}

void reportFrame(CallBase &Call, prof_abi_event Event, Runtime &Calls) {
  Calls.notify(&Call, Event, Calls.frame(&Call));
}

void reportResult(CallBase &Call, prof_abi_event Event, Runtime &Calls) {
  if (Call.getType()->isIntOrPtrTy()) Calls.notify(after(Call), Event, &Call);
}

struct WatchedCalls {
  std::initializer_list<StringLiteral> Names;
  void (*Report)(CallBase &Call, prof_abi_event Event, Runtime &Calls);
  prof_abi_event Event;
  bool IsRare;
};

const WatchedCalls Watched[] = {
    {{"setjmp", "_setjmp", "sigsetjmp", "__sigsetjmp"}, reportSetjmp, PROF_ABI_JUMP_LANDED, true},
    {{"longjmp", "_longjmp", "siglongjmp", "__longjmp_chk"},
     reportFrame,
     PROF_ABI_BEFORE_LONGJMP,
     true},
    {{"dup2", "dup3"}, reportResult, PROF_ABI_DUPLICATED_TO, true},
    {{"freopen", "freopen64"}, reportResult, PROF_ABI_REOPENED, true},
    // An exception may have passed through C functions, which have no cleanups.
    {{"__cxa_begin_catch"}, reportFrame, PROF_ABI_CAUGHT, false},
    {{"exit", "quick_exit", "err", "errx", "verr", "verrx"}, reportFrame, PROF_ABI_EXITING, true},
};

// UBSan takes noreturn away, and follows the call with a check that always fails.
bool neverReturns(CallBase &Call) {
  auto *Invoke = dyn_cast<InvokeInst>(&Call);
  auto *Check =
      dyn_cast<BranchInst>(Invoke ? &Invoke->getNormalDest()->front() : Call.getNextNode());
  return Call.doesNotReturn() ||
         (Check && Check->isConditional() && Check->getMetadata("nosanitize") &&
          isa<ConstantInt>(Check->getCondition()));
}

void reportReturnsOfMain(Function *Main, Runtime &Calls) {
  // In C, main may call itself.
  if (!Main || !callsTo(Main).empty()) return;
  SmallVector<Instruction *> Returns;
  for (BasicBlock &Block : *Main)
    if (isa<ReturnInst>(Block.getTerminator()) && !Block.getTerminatingMustTailCall())
      Returns.push_back(Block.getTerminator());
  for (Instruction *Return : Returns) Calls.notify(Return, PROF_ABI_EXITING, Calls.frame(Return));
}

} // namespace

bool reportEvents(Module &M, Runtime &Calls, bool HasSites) {
  bool HasChanged = HasSites;
  for (const WatchedCalls &Kind : Watched) {
    if (!Kind.IsRare && !HasSites) continue;
    for (StringRef Name : Kind.Names) {
      for (CallBase *Call : callsTo(M.getFunction(Name))) {
        // A program may have an err of its own, which returns.
        if (Kind.Event == PROF_ABI_EXITING && !neverReturns(*Call)) continue;
        Kind.Report(*Call, Kind.Event, Calls);
        HasChanged = true;
      }
    }
  }
  if (HasSites) reportReturnsOfMain(M.getFunction("main"), Calls);
  return HasChanged;
}

} // namespace profrewrite
