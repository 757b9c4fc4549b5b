// In C, the stub that needs no link flag would read:
//
//   attach = prof_abi_attach;                       // weak: a runtime that is linked
//   if (!attach && dlopen && !is_static) {          // weak: before glibc 2.34 it needs -ldl
//     library = (seems_loaded() ? dlopen(SONAME, RTLD_NOLOAD) : 0) ?: dlopen(PATH) ?:
//     dlopen(SONAME); attach = library ? dlsym(library, "prof_abi_attach") : 0;
//   }
//   if (attach) attach(&link, VERSION, FLAGS); else say_so_once();
//
// It runs as a constructor, and never from a range, since dlopen calls malloc and clears dlerror.
#include "pass/Stub.h"

#include <dlfcn.h>
#include <link.h>
#include <unistd.h>

#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

#include "Compat.h"

using namespace llvm;

namespace profrewrite {
namespace {

// After the sanitizers' constructors, and before any that a program may declare.
constexpr int StubPriority = 2;
constexpr StringLiteral AttachName = "prof_abi_attach";

class StubBuilder {
public:
  StubBuilder(Function &Stub, Runtime &Calls, const LinkOptions &Options)
      : Stub(Stub), M(*Stub.getParent()), Calls(Calls), Options(Options), Builder(newBlock()),
        AttachType(
            FunctionType::get(Builder.getVoidTy(), {Pointer, Calls.Int32, Calls.Int32}, false)) {}

  void buildExplicit() {
    attachAndReturn(M.getOrInsertFunction(AttachName, AttachType).getCallee());
  }

  void buildLoader() {
    Errno = Builder.CreateCall(
        M.getOrInsertFunction("__errno_location", compat::pointerTo<PointerType>(Calls.Int32)));
    SavedErrno = Builder.CreateLoad(Calls.Int32, Errno);
    attachIfFound(weakFunction(AttachName, AttachType).getCallee());

    FunctionCallee Open =
        weakFunction("dlopen", FunctionType::get(Pointer, {Pointer, Calls.Int32}, false));
    BasicBlock *NoLoader = newBlock();
    continueIf(Builder.CreateIsNotNull(Open.getCallee()), NoLoader);
    // Only a static glibc has this. Its dlopen would give the runtime a second libc, and no exit.
    FunctionCallee OnlyIfStatic =
        weakFunction("__libc_setup_tls", FunctionType::get(Builder.getVoidTy(), false));
    continueIf(Builder.CreateIsNull(OnlyIfStatic.getCallee()), NoLoader);
    BasicBlock *NotLoaded = newBlock();
    continueIfSeemsLoaded(NotLoaded);
    tryLibrary(Open, PROF_ABI_SONAME, RTLD_NOLOAD);
    Builder.CreateBr(NotLoaded);
    Builder.SetInsertPoint(NotLoaded);
    tryLibrary(Open, Options.RuntimePath, 0);
    tryLibrary(Open, PROF_ABI_SONAME, 0);
    Builder.CreateCall(weakFunction("dlerror", FunctionType::get(Pointer, false)));
    sayOnceAndReturn("prof: cannot load " + Options.RuntimePath +
                     ", so the program runs unprofiled; put " PROF_ABI_SONAME
                     " there or on LD_LIBRARY_PATH\n");

    Builder.SetInsertPoint(NoLoader);
    sayOnceAndReturn("prof: this program cannot load the runtime, so it runs unprofiled; compile "
                     "with -fplugin-arg-profrewrite-link=explicit and link with -lprofrt\n");
  }

private:
  BasicBlock *newBlock() { return BasicBlock::Create(M.getContext(), "", &Stub); }

  void continueIf(Value *Condition, BasicBlock *Otherwise) {
    BasicBlock *Next = newBlock();
    Builder.CreateCondBr(Condition, Next, Otherwise);
    Builder.SetInsertPoint(Next);
  }

  // A static function of the program's may have the same name, and can take another.
  FunctionCallee libcFunction(StringRef Name, FunctionType *Type,
                              GlobalValue::LinkageTypes Linkage = GlobalValue::ExternalLinkage) {
    GlobalValue *Known = M.getNamedValue(Name);
    if (Known && Known->hasLocalLinkage()) Known->setName(Name + ".local");
    if (!M.getNamedValue(Name)) Function::Create(Type, Linkage, Name, M);
    return M.getOrInsertFunction(Name, Type);
  }

  FunctionCallee weakFunction(StringRef Name, FunctionType *Type) {
    return libcFunction(Name, Type, GlobalValue::ExternalWeakLinkage);
  }

  void attachAndReturn(Value *Attach) {
    Builder.CreateCall(
        AttachType, Builder.CreatePointerCast(Attach, compat::pointerTo<PointerType>(AttachType)),
        {Builder.CreatePointerCast(Calls.link(), Pointer), Builder.getInt32(PROF_ABI_VERSION),
         Builder.getInt32(Options.DefaultOff ? PROF_ABI_DEFAULT_OFF : 0)});
    finish();
  }

  void attachIfFound(Value *Attach, BasicBlock *Otherwise = nullptr) {
    if (!Otherwise) Otherwise = newBlock();
    continueIf(Builder.CreateIsNotNull(Attach), Otherwise);
    attachAndReturn(Attach);
    Builder.SetInsertPoint(Otherwise);
  }

  Value *findSymbol(Value *Library, StringRef Name) {
    return Builder.CreateCall(
        weakFunction("dlsym", FunctionType::get(Pointer, {Pointer, Pointer}, false)),
        {Library, Calls.string(Name)});
  }

  Value *loadPointer(Value *Struct, size_t Offset) {
    Value *Field = Builder.CreateConstGEP1_64(Builder.getInt8Ty(), Struct, Offset);
    return Builder.CreateLoad(
        Pointer, Builder.CreatePointerCast(Field, compat::pointerTo<PointerType>(Pointer)));
  }

  // For a library that is not loaded, even RTLD_NOLOAD tries a hundred files. The loader's list is
  // quicker to read.
  void continueIfSeemsLoaded(BasicBlock *Otherwise) {
    BasicBlock *Next = newBlock(), *Loop = newBlock();
    Value *Loader = findSymbol(Constant::getNullValue(Pointer), "_r_debug");
    continueIf(Builder.CreateIsNotNull(Loader), Next);
    Value *First = loadPointer(Loader, offsetof(r_debug, r_map));
    BasicBlock *Before = Builder.GetInsertBlock();
    Builder.CreateBr(Loop);

    Builder.SetInsertPoint(Loop);
    PHINode *Library = Builder.CreatePHI(Pointer, 2);
    Library->addIncoming(First, Before);
    continueIf(Builder.CreateIsNotNull(Library), Otherwise);
    Value *Match = Builder.CreateCall(
        libcFunction("strstr", FunctionType::get(Pointer, {Pointer, Pointer}, false)),
        {loadPointer(Library, offsetof(link_map, l_name)), Calls.string("libprofrt")});
    Library->addIncoming(loadPointer(Library, offsetof(link_map, l_next)),
                         Builder.GetInsertBlock());
    Builder.CreateCondBr(Builder.CreateIsNotNull(Match), Next, Loop);
    Builder.SetInsertPoint(Next);
  }

  void tryLibrary(FunctionCallee Open, StringRef Name, int Flags) {
    Value *Library = Builder.CreateCall(
        Open, {Calls.string(Name), Builder.getInt32(RTLD_LAZY | RTLD_NODELETE | Flags)});
    BasicBlock *Otherwise = newBlock();
    continueIf(Builder.CreateIsNotNull(Library), Otherwise);
    attachIfFound(findSymbol(Library, AttachName), Otherwise);
  }

  // The flag is exported, so that the libraries of one program share it.
  void sayOnceAndReturn(const std::string &Message) {
    constexpr StringLiteral FlagName = "__prof_runtime_is_missing";
    GlobalVariable *HasSaid = M.getNamedGlobal(FlagName);
    if (!HasSaid)
      HasSaid = new GlobalVariable(M, Calls.Int32, /*isConstant=*/false,
                                   GlobalValue::WeakAnyLinkage, Builder.getInt32(0), FlagName);
    BasicBlock *Done = newBlock();
    continueIf(Builder.CreateIsNull(Builder.CreateLoad(Calls.Int32, HasSaid)), Done);
    Builder.CreateStore(Builder.getInt32(1), HasSaid);
    Type *Size = M.getDataLayout().getIntPtrType(M.getContext());
    Builder.CreateCall(
        libcFunction("write", FunctionType::get(Size, {Calls.Int32, Pointer, Size}, false)),
        {Builder.getInt32(STDERR_FILENO), Calls.string(Message),
         ConstantInt::get(Size, Message.size())});
    Builder.CreateBr(Done);
    Builder.SetInsertPoint(Done);
    finish();
  }

  void finish() {
    if (Errno) Builder.CreateStore(SavedErrno, Errno);
    Builder.CreateRetVoid();
  }

  Function &Stub;
  Module &M;
  Runtime &Calls;
  const LinkOptions &Options;
  PointerType *const Pointer = Calls.BytePointer;
  IRBuilder<> Builder;
  FunctionType *const AttachType;
  Value *Errno = nullptr, *SavedErrno = nullptr;
};

} // namespace

void addStub(Module &M, Runtime &Calls, const LinkOptions &Options) {
  // Files that were compiled with different arguments each keep their own stub.
  std::string Name = "__prof_start." + std::to_string(PROF_ABI_VERSION) +
                     (Options.IsExplicit ? ".explicit" : "") + (Options.DefaultOff ? ".off" : "");
  if (M.getNamedValue(Name)) return;
  Function *Stub = Function::createWithDefaultAttr(
      FunctionType::get(Type::getVoidTy(M.getContext()), false), GlobalValue::PrivateLinkage,
      M.getDataLayout().getProgramAddressSpace(), Name, &M);
  makeShared(*Stub);
  Stub->setDoesNotThrow();
  StubBuilder Builder(*Stub, Calls, Options);
  if (Options.IsExplicit)
    Builder.buildExplicit();
  else
    Builder.buildLoader();
  appendToGlobalCtors(M, Stub, StubPriority, Stub);
}

} // namespace profrewrite
