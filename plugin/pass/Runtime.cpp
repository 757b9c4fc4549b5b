#include "pass/Runtime.h"

#include <array>
#include <cstddef>

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Intrinsics.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

#include "Compat.h"

using namespace llvm;

namespace profrewrite {

namespace {

constexpr unsigned IdleGateField = 1;

// Atomic, so that no loop keeps a stale value.
Value *loadRelaxed(IRBuilder<> &Builder, Value *Word) {
  LoadInst *Load = Builder.CreateAlignedLoad(Builder.getInt32Ty(), Word, Align(4));
  Load->setAtomic(AtomicOrdering::Monotonic);
  Load->setMetadata("nosanitize", MDNode::get(Builder.getContext(), {}));
  return Load;
}

Value *idleGateOf(IRBuilder<> &Builder, GlobalVariable *Site) {
  return Builder.CreateConstInBoundsGEP2_32(Site->getValueType(), Site, 0, IdleGateField);
}

} // namespace

BuilderAt::BuilderAt(Instruction *Before) : IRBuilder<>(Before) {
  DISubprogram *Scope = Before->getFunction()->getSubprogram();
  if (Scope && !getCurrentDebugLocation())
    SetCurrentDebugLocation(DILocation::get(Before->getContext(), 0, 0, Scope));
}

Instruction *gatherAllocas(Function &F) {
  Instruction *Start = &F.getEntryBlock().front();
  while (isa<AllocaInst>(Start) && cast<AllocaInst>(Start)->isStaticAlloca())
    Start = Start->getNextNode();
  for (Instruction &Later : make_early_inc_range(F.getEntryBlock()))
    if (auto *Local = dyn_cast<AllocaInst>(&Later))
      if (Local->isStaticAlloca() && Start->comesBefore(Local))
        Local->moveBefore(F.getEntryBlock(), Start->getIterator());
  return Start;
}

void makeShared(GlobalObject &Object) {
  Object.setLinkage(GlobalValue::LinkOnceODRLinkage);
  Object.setVisibility(GlobalValue::HiddenVisibility);
  Object.setComdat(Object.getParent()->getOrInsertComdat(Object.getName()));
}

Runtime::Runtime(Module &M, bool CallsDirectly)
    : BytePointer(compat::pointerTo<PointerType>(Type::getInt8Ty(M.getContext()))),
      Int32(Type::getInt32Ty(M.getContext())), Int64(Type::getInt64Ty(M.getContext())), M(M),
      CallsDirectly(CallsDirectly) {}

Constant *Runtime::string(StringRef Text) {
  Constant *&Known = Strings[Text];
  if (!Known) {
    Constant *Bytes = ConstantDataArray::getString(M.getContext(), Text);
    auto *Variable = new GlobalVariable(M, Bytes->getType(), /*isConstant=*/true,
                                        GlobalValue::PrivateLinkage, Bytes, "prof.text");
    Variable->setUnnamedAddr(GlobalValue::UnnamedAddr::Global);
    Variable->setAlignment(Align(1));
    Known = ConstantExpr::getPointerCast(Variable, BytePointer);
  }
  return Known;
}

GlobalVariable *Runtime::link() {
  static_assert(sizeof(prof_abi_link) == FieldCount * sizeof(void *));
  std::string Name = "__prof_link." + std::to_string(PROF_ABI_VERSION);
  if (GlobalVariable *Known = M.getNamedGlobal(Name)) return Known;

  auto *Closed = new GlobalVariable(M, Int32, /*isConstant=*/true, GlobalValue::PrivateLinkage,
                                    ConstantInt::get(Int32, 0), "prof.closed");
  SmallVector<Constant *> Fields(FieldCount, Constant::getNullValue(BytePointer));
  Fields[Gate] = ConstantExpr::getPointerCast(Closed, BytePointer);
  auto *Type = ArrayType::get(BytePointer, FieldCount);
  auto *Link = new GlobalVariable(M, Type, /*isConstant=*/false, GlobalValue::PrivateLinkage,
                                  ConstantArray::get(Type, Fields), Name);
  makeShared(*Link);
  return Link;
}

GlobalVariable *Runtime::siteVariable(const Site &Where, unsigned IdleGate) {
  static_assert(offsetof(prof_abi_site, idle_gate) == IdleGateField * sizeof(void *));
  static_assert(sizeof(prof_abi_site) == 3 * sizeof(void *) + 4 * sizeof(uint32_t));
  Constant *Zero = ConstantInt::get(Int32, 0);
  Constant *Fields = ConstantStruct::getAnon(
      {Constant::getNullValue(BytePointer), ConstantInt::get(Int32, IdleGate), Zero,
       string(Where.Label), string(Where.File), ConstantInt::get(Int32, Where.Line),
       ConstantInt::get(Int32, Where.Flags)});
  return new GlobalVariable(M, Fields->getType(), /*isConstant=*/false, GlobalValue::PrivateLinkage,
                            Fields, "prof.site");
}

FunctionType *Runtime::typeOf(Field Entry) const {
  Type *Void = Type::getVoidTy(M.getContext());
  switch (Entry) {
  case Begin:
    return FunctionType::get(Int64, {BytePointer, BytePointer}, false);
  case End:
    return FunctionType::get(Void, {Int64}, false);
  case Marker:
    return FunctionType::get(Void, {BytePointer}, false);
  case Coroutine:
    return FunctionType::get(Int64, {BytePointer}, false);
  default:
    return FunctionType::get(Int64, {Int32, Int64}, false);
  }
}

Value *Runtime::load(IRBuilder<> &Builder, Field Entry, Type *Pointee) {
  Value *Slot = Builder.CreateConstInBoundsGEP2_32(link()->getValueType(), link(), 0, Entry);
  return Builder.CreatePointerCast(Builder.CreateLoad(BytePointer, Slot),
                                   compat::pointerTo<PointerType>(Pointee));
}

Value *Runtime::call(IRBuilder<> &Builder, Field Entry, ArrayRef<Value *> Args) {
  static constexpr const char *Names[FieldCount] = {
      nullptr,           "prof_abi_begin",     "prof_abi_end",
      "prof_abi_marker", "prof_abi_coroutine", "prof_abi_notify"};
  FunctionType *Type = typeOf(Entry);
  Value *Callee = CallsDirectly ? M.getOrInsertFunction(Names[Entry], Type).getCallee()
                                : load(Builder, Entry, Type);
  CallInst *Call = Builder.CreateCall(Type, Callee, Args);
  Call->setDoesNotThrow();
  return Call;
}

Value *Runtime::loadGate(Instruction *Before) {
  BuilderAt Builder(Before);
  return loadRelaxed(Builder, load(Builder, Gate, Int32));
}

Value *Runtime::isRecording(Instruction *Before) {
  Value *Word = loadGate(Before);
  return BuilderAt(Before).CreateAnd(Word, PROF_ABI_GATE_OPEN);
}

// The result is what `Emit` gives, or 0 where it did not run.
Value *Runtime::emitIf(Instruction *Before, Value *NonZero, Emitter Emit) {
  BasicBlock *Skipped = Before->getParent();
  Instruction *Taken = SplitBlockAndInsertIfThen(BuilderAt(Before).CreateIsNotNull(NonZero), Before,
                                                 /*Unreachable=*/false);
  BuilderAt Builder(Taken);
  Value *Result = Emit(Builder);
  if (Result->getType()->isVoidTy()) return nullptr;
  PHINode *Merged = BuilderAt(Before).CreatePHI(Int64, 2);
  Merged->addIncoming(Result, Taken->getParent());
  Merged->addIncoming(ConstantInt::get(Int64, 0), Skipped);
  return Merged;
}

Value *Runtime::frame(Instruction *Before) {
  BuilderAt Builder(Before);
  StringRef Target = compat::targetTriple(M);
  ArrayRef<Value *> NoArguments;
  if (is_contained(std::array{"x86_64", "aarch64"}, Target.split('-').first))
    return Builder.CreateIntrinsic(Intrinsic::addressofreturnaddress, {BytePointer}, NoArguments);
  return Builder.CreateIntrinsic(Intrinsic::frameaddress, {BytePointer}, {Builder.getInt32(0)});
}

Value *Runtime::begin(Instruction *Before, const Site &Where) {
  GlobalVariable *Variable = siteVariable(Where, PROF_ABI_GATE_OPEN);
  Value *Word = loadGate(Before);
  BuilderAt Test(Before);
  // One instruction tests both. A stale value does no harm, and only a plain load folds into it.
  LoadInst *Mask = Test.CreateLoad(Int32, idleGateOf(Test, Variable));
  Mask->setMetadata("nosanitize", MDNode::get(M.getContext(), {}));
  return emitIf(Before, Test.CreateAnd(Word, Mask), [&](IRBuilder<> &Builder) {
    return call(
        Builder, Begin,
        {Builder.CreatePointerCast(Variable, BytePointer), frame(&*Builder.GetInsertPoint())});
  });
}

void Runtime::end(Instruction *Before, Value *Token) {
  emitIf(Before, Token, [&](IRBuilder<> &Builder) { return call(Builder, End, Token); });
}

void Runtime::marker(Instruction *Before, const Site &Where) {
  GlobalVariable *Variable = siteVariable(Where);
  Value *Word = loadGate(Before);
  BuilderAt Test(Before);
  Value *Idle = loadRelaxed(Test, idleGateOf(Test, Variable));
  emitIf(Before, Test.CreateICmpNE(Word, Idle), [&](IRBuilder<> &Builder) {
    return call(Builder, Marker, Builder.CreatePointerCast(Variable, BytePointer));
  });
}

Value *Runtime::coroutine(Instruction *Before, const Site &Where) {
  return emitIf(Before, isRecording(Before), [&](IRBuilder<> &Builder) {
    return call(Builder, Coroutine, Builder.CreatePointerCast(siteVariable(Where), BytePointer));
  });
}

Value *Runtime::notify(Instruction *Before, prof_abi_event Event, Value *Value) {
  return emitIf(Before, loadGate(Before), [&](IRBuilder<> &Builder) {
    llvm::Value *Number = !Value                            ? Builder.getInt64(0)
                          : Value->getType()->isPointerTy() ? Builder.CreatePtrToInt(Value, Int64)
                                                            : Builder.CreateSExt(Value, Int64);
    return call(Builder, Notify, {Builder.getInt32(Event), Number});
  });
}

void Runtime::notifyIf(Instruction *Before, Value *Condition, prof_abi_event Event, Value *Value) {
  notify(SplitBlockAndInsertIfThen(BuilderAt(Before).CreateIsNotNull(Condition), Before,
                                   /*Unreachable=*/false),
         Event, Value);
}

} // namespace profrewrite
