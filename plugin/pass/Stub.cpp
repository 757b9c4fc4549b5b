// The stub is written in C, in <prof/detail/stub.h>, and this file copies it from bitcode. Only its
// instructions are copied, so the target, the attributes and the module flags are the program's.
#include "pass/Stub.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/MD5.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

#include "prof/detail/constants.h"

// The build makes these from stub_bitcode.c, one for each size of pointer.
extern "C" const unsigned char stub_bitcode_32[], stub_bitcode_64[];
extern "C" const unsigned stub_bitcode_32_size, stub_bitcode_64_size;

using namespace llvm;

namespace profrewrite {

// Returns what stands in `M` for a function or a variable of the bitcode.
static Constant *importGlobal(GlobalObject &Original, Module &M) {
  StringRef Name = Original.hasLocalLinkage() ? "prof.text" : Original.getName();
  GlobalValue *Known = Original.hasLocalLinkage() ? nullptr : M.getNamedValue(Name);
  if (Known && !Known->hasLocalLinkage())
    return ConstantExpr::getPointerCast(Known, Original.getType());
  // A static function of the program's may have the name of one of libc's, and can take another.
  if (Known) Known->setName(Name + ".local");

  if (auto *Callee = dyn_cast<Function>(&Original))
    return Function::Create(Callee->getFunctionType(), Callee->getLinkage(), Name, M);
  // The stub's variables are texts and numbers, so their values refer to nothing in the bitcode.
  auto &Variable = cast<GlobalVariable>(Original);
  auto *Copy = new GlobalVariable(M, Variable.getValueType(), Variable.isConstant(),
                                  Variable.getLinkage(), Variable.getInitializer(), Name);
  Copy->copyAttributesFrom(&Variable);
  return Copy;
}

// Fills `Stub` with the body of the bitcode's function `start`, as if called with `Arguments`.
static void copyStart(Function &Stub, ArrayRef<Constant *> Arguments) {
  StringRef Bytes = toStringRef(Stub.getParent()->getDataLayout().getPointerSizeInBits() == 32
                                    ? ArrayRef<uint8_t>(stub_bitcode_32, stub_bitcode_32_size)
                                    : ArrayRef<uint8_t>(stub_bitcode_64, stub_bitcode_64_size));
  Expected<std::unique_ptr<Module>> Bitcode = parseBitcodeFile({Bytes, "stub"}, Stub.getContext());
  if (!Bitcode)
    return Stub.getContext().emitError("profrewrite: this Clang cannot read the plugin's stub (" +
                                       toString(Bitcode.takeError()) +
                                       "); build the plugin again with this Clang");

  Function *Start = (*Bitcode)->getFunction("start");
  ValueToValueMapTy Copies;
  for (GlobalObject &Global : (*Bitcode)->global_objects())
    if (&Global != Start) Copies[&Global] = importGlobal(Global, *Stub.getParent());
  for (Argument &Parameter : Start->args()) {
    Constant *Given = Arguments[Parameter.getArgNo()];
    // Up to LLVM 14 pointers have types, which may differ.
    Copies[&Parameter] = ConstantExpr::getBitCast(Given, Parameter.getType());
  }
  SmallVector<ReturnInst *> Returns;
  CloneAndPruneFunctionInto(&Stub, Start, Copies, /*ModuleLevelChanges=*/true, Returns);
}

// With link=explicit there is nothing to find.
static void attachDirectly(Function &Stub, Runtime &Calls, Constant *Flags, bool IsPassive) {
  IRBuilder<> Builder(BasicBlock::Create(Stub.getContext(), "", &Stub));
  FunctionCallee Attach = Stub.getParent()->getOrInsertFunction(
      "prof_abi_attach", Builder.getVoidTy(), Calls.link()->getType(), Calls.Int32, Calls.Int32);
  BasicBlock *End = BasicBlock::Create(Stub.getContext(), "", &Stub);
  ReturnInst::Create(Stub.getContext(), End);
  if (IsPassive) {
    auto *Declared = cast<Function>(Attach.getCallee()->stripPointerCasts());
    if (Declared->isDeclaration()) Declared->setLinkage(GlobalValue::ExternalWeakLinkage);
    BasicBlock *IfLinked = BasicBlock::Create(Stub.getContext(), "", &Stub, End);
    Builder.CreateCondBr(Builder.CreateIsNotNull(Declared), IfLinked, End);
    Builder.SetInsertPoint(IfLinked);
  }
  Builder.CreateCall(Attach, {Calls.link(), Builder.getInt32(PROF_ABI_VERSION), Flags});
  Builder.CreateBr(End);
}

// It has no body yet.
static Function *addConstructor(Module &M, const std::string &Name, int Priority) {
  Function *Added = Function::createWithDefaultAttr(
      FunctionType::get(Type::getVoidTy(M.getContext()), false), GlobalValue::PrivateLinkage,
      M.getDataLayout().getProgramAddressSpace(), Name, &M);
  makeShared(*Added);
  Added->setDoesNotThrow();
  // It is no part of the program, so it must not show in coverage or in a PGO profile.
  Added->addFnAttr(Attribute::NoProfile);
  Added->addFnAttr(Attribute::NoSanitizeCoverage);
  appendToGlobalCtors(M, Added, Priority, Added);
  return Added;
}

void addStub(Module &M, Runtime &Calls, const LinkOptions &Options, bool IsPassive) {
  // Files that were compiled with different arguments each keep their own stub.
  std::string Name = "__prof_start." + std::to_string(PROF_ABI_VERSION) +
                     (Options.IsExplicit ? ".explicit" : "") + (Options.DefaultOff ? ".off" : "") +
                     (IsPassive ? ".passive" : "");
  if (M.getNamedValue(Name)) return;
  Function *Stub = addConstructor(M, Name, PROF_STUB_PRIORITY);
  // The bitcode is optimised already, and doing it again would cost each file milliseconds.
  Stub->addFnAttr(Attribute::OptimizeNone);
  Stub->addFnAttr(Attribute::NoInline);

  Constant *Flags = ConstantInt::get(Calls.Int32, Options.DefaultOff ? PROF_ABI_DEFAULT_OFF : 0);
  StringRef Path = IsPassive ? StringRef() : StringRef(Options.RuntimePath);
  if (Options.IsExplicit)
    attachDirectly(*Stub, Calls, Flags, IsPassive);
  else
    copyStart(*Stub, {Calls.link(), Flags, Calls.string(Path),
                      ConstantInt::get(Calls.Int32, Path.size())});
}

void addListOfPatterns(Module &M, Runtime &Calls, StringRef Patterns) {
  // Most files have the same text, and the linker keeps one of those.
  std::string Name = "__prof_patterns." + utohexstr(MD5Hash(Patterns));
  if (M.getNamedValue(Name)) return;
  BasicBlock *Body =
      BasicBlock::Create(M.getContext(), "", addConstructor(M, Name, PROF_PATTERNS_PRIORITY));
  Calls.notify(ReturnInst::Create(M.getContext(), Body), PROF_ABI_PATTERNS, Calls.string(Patterns));
}

} // namespace profrewrite
