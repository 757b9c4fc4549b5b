// This runs before LLVM splits the coroutine, which then keeps the handle in the coroutine's frame.
// The runtime ignores an event that changes nothing, so each is placed wherever it may be needed.
#include "pass/Coroutines.h"

#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace profrewrite {

static bool isFlagSet(const IntrinsicInst &Call, unsigned Argument) {
  return cast<Constant>(Call.getArgOperand(Argument))->isOneValue();
}

namespace {

class EventPlaces {
public:
  void addSuspension(IntrinsicInst &Suspend) {
    // Once await_suspend is called, another thread may resume or free the frame. It comes after
    // coro.save, so that is the last safe place.
    auto *Save = dyn_cast<IntrinsicInst>(Suspend.getArgOperand(0));
    bool IsFinal = isFlagSet(Suspend, 1);
    add(Save ? Save : &Suspend, IsFinal ? PROF_ABI_COROUTINE_END : PROF_ABI_COROUTINE_SUSPEND);
    if (IsFinal) return;
    if (Save) addLandingPadsBetween(*Save, Suspend);
    // The cases are resumption, where an await_suspend that returns false goes too, and
    // destruction, which runs the destructors of the locals.
    for (User *Use : Suspend.users())
      if (auto *Switch = dyn_cast<SwitchInst>(Use))
        for (auto Case : Switch->cases()) addAtStart(*Case.getCaseSuccessor());
  }

  // An await_suspend that throws resumes the coroutine there.
  void addLandingPadsBetween(Instruction &Save, Instruction &Suspend) {
    for (BasicBlock *Block = Save.getParent(); Block != Suspend.getParent();) {
      auto *Invoke = dyn_cast<InvokeInst>(Block->getTerminator());
      if (!Invoke) return;
      addAtStart(*Invoke->getUnwindDest());
      Block = Invoke->getNormalDest();
    }
  }

  void addAtStart(BasicBlock &Block) {
    add(&*Block.getFirstInsertionPt(), PROF_ABI_COROUTINE_RESUME);
  }

  void add(Instruction *Before, prof_abi_event Event) { Places.emplace_back(Before, Event); }

  SmallVector<std::pair<Instruction *, prof_abi_event>> Places;
};

} // namespace

bool wrapCoroutine(Function &F, const Site &Where, Runtime &Calls) {
  Instruction *Start = nullptr;
  EventPlaces Events;
  for (Instruction &Step : instructions(F)) {
    auto *Call = dyn_cast<IntrinsicInst>(&Step);
    switch (Call ? Call->getIntrinsicID() : Intrinsic::ID{Intrinsic::not_intrinsic}) {
    case Intrinsic::coro_begin:
      Start = Call->getNextNode();
      break;
    case Intrinsic::coro_suspend:
      Events.addSuspension(*Call);
      break;
    case Intrinsic::coro_free:
      Events.add(Call, PROF_ABI_COROUTINE_END);
      break;
    case Intrinsic::coro_end:
      if (/*IsUnwinding=*/isFlagSet(*Call, 1)) Events.add(Call, PROF_ABI_COROUTINE_END);
      break;
    default:
      break;
    }
  }
  if (!Start) return false;

  DominatorTree Dominators(F);
  llvm::erase_if(Events.Places, [&](const auto &Place) {
    return Place.first != Start && !Dominators.dominates(Start, Place.first);
  });
  // Where a resumption and an end fall on one instruction, they must come in that order.
  Value *Handle = Calls.coroutine(Start, Where);
  for (prof_abi_event Kind :
       {PROF_ABI_COROUTINE_RESUME, PROF_ABI_COROUTINE_SUSPEND, PROF_ABI_COROUTINE_END})
    for (auto [Before, Event] : Events.Places)
      if (Event == Kind) Calls.notifyIf(Before, Handle, Event, Handle);
  return true;
}

} // namespace profrewrite
