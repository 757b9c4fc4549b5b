#include "pass/Counters.h"

#include <cstddef>

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"

#include "Compat.h"
#include "pass/CallSites.h"
#include "pass/Runtime.h"
#include "pass/Tags.h"

using namespace llvm;

namespace profrewrite {

static constexpr StringLiteral PlaceholderName = "prof.counters";
static constexpr unsigned FunctionCountField = 2;

static void hideFromSanitizers(Instruction &Access) {
  Access.setMetadata("nosanitize", MDNode::get(Access.getContext(), {}));
}

// The tag is of a type beside char, as that of a vtable pointer is, so no access of the program's
// aliases a counter. It is null where the program has no tags.
static MDNode *counterAliasTag(Module &M) {
  for (Function &F : M)
    for (Instruction &Step : instructions(F))
      if (MDNode *Tag = Step.getMetadata(LLVMContext::MD_tbaa)) {
        auto *Root = cast<MDNode>(Tag->getOperand(1));
        // -new-struct-path-tbaa has another format, in which a type does not begin with its name.
        if (!isa<MDString>(Root->getOperand(0))) return nullptr;
        while (Root->getNumOperands() > 1) Root = cast<MDNode>(Root->getOperand(1));
        MDBuilder Builder(M.getContext());
        MDNode *Type = Builder.createTBAAScalarTypeNode("prof counter", Root);
        return Builder.createTBAAStructTagNode(Type, Type, 0);
      }
  return nullptr;
}

// It takes the file's struct prof_abi_counted_file. It reads state that any unknown call may
// change, so its result is not kept across a call that moves a fiber to another thread.
static Function *declarePlaceholder(Module &M, Runtime &Calls) {
  auto *Type =
      FunctionType::get(compat::pointerTo<PointerType>(Calls.Int64), {Calls.BytePointer}, false);
  Function *Placeholder = Function::Create(Type, GlobalValue::ExternalLinkage, PlaceholderName, M);
  Placeholder->setOnlyReadsMemory();
  Placeholder->setOnlyAccessesInaccessibleMemory();
  for (Attribute::AttrKind Kind : {Attribute::NoUnwind, Attribute::WillReturn, Attribute::NoSync,
                                   Attribute::NoFree, Attribute::Speculatable})
    Placeholder->addFnAttr(Kind);
  return Placeholder;
}

static Constant *describe(const Function &F, const Site &Where, Runtime &Calls) {
  static_assert(offsetof(prof_abi_counted_function, line) == 3 * sizeof(void *));
  return ConstantStruct::getAnon(
      {Calls.string(Where.Label), Calls.string(GlobalValue::dropLLVMManglingEscape(F.getName())),
       Calls.string(Where.File), ConstantInt::get(Calls.Int32, Where.Line)});
}

static Constant *describeFile(Module &M, ArrayRef<Constant *> Functions, Runtime &Calls) {
  static_assert(offsetof(prof_abi_counted_file, function_count) ==
                FunctionCountField * sizeof(void *));
  auto *Type = ArrayType::get(Functions.front()->getType(), Functions.size());
  auto *Table = new GlobalVariable(M, Type, /*isConstant=*/true, GlobalValue::PrivateLinkage,
                                   ConstantArray::get(Type, Functions), "prof.counted_functions");
  Constant *Fields = ConstantStruct::getAnon({Constant::getNullValue(Calls.BytePointer), Table,
                                              ConstantInt::get(Calls.Int32, Functions.size())});
  auto *File = new GlobalVariable(M, Fields->getType(), /*isConstant=*/false,
                                  GlobalValue::PrivateLinkage, Fields, "prof.counted_file");
  return ConstantExpr::getPointerCast(File, Calls.BytePointer);
}

static void increment(Function &F, unsigned Index, Function *Placeholder, Constant *File,
                      MDNode *AliasTag) {
  BuilderAt Builder(gatherAllocas(F));
  CallInst *Counters = Builder.CreateCall(Placeholder, File);
  // This cancels what the inliner charges for the load, the add and the store.
  Counters->addFnAttr(Attribute::get(F.getContext(), "call-inline-cost", "-15"));
  Value *Counter = Builder.CreateConstInBoundsGEP1_32(Builder.getInt64Ty(), Counters, Index);
  LoadInst *Load = Builder.CreateAlignedLoad(Builder.getInt64Ty(), Counter, Align(8));
  StoreInst *Store =
      Builder.CreateAlignedStore(Builder.CreateAdd(Load, Builder.getInt64(1)), Counter, Align(8));
  for (Instruction *Access : std::initializer_list<Instruction *>{Load, Store}) {
    Access->setMetadata(LLVMContext::MD_tbaa, AliasTag);
    hideFromSanitizers(*Access);
  }
  // The optimiser may drop metadata, and ThreadSanitizer cannot see a thread take counters over.
  if (F.hasFnAttribute(Attribute::SanitizeThread) || F.hasFnAttribute(Attribute::SanitizeMemory)) {
    Load->setAtomic(AtomicOrdering::Monotonic);
    Store->setAtomic(AtomicOrdering::Monotonic);
  }
}

void addCounters(Module &M, const Tags &Found, Runtime &Calls) {
  SmallVector<Function *> Counted;
  SmallVector<Constant *> Descriptions;
  for (const auto &[F, Where] : Found.Functions) {
    // A resolver may run before there is any thread-local storage.
    if (!Where.IsCounted || any_of(F->users(), [](User *Use) { return isa<GlobalIFunc>(Use); }))
      continue;
    Counted.push_back(F);
    Descriptions.push_back(describe(*F, Where, Calls));
  }
  if (Counted.empty()) return;
  Constant *File = describeFile(M, Descriptions, Calls);
  Function *Placeholder = declarePlaceholder(M, Calls);
  MDNode *AliasTag = counterAliasTag(M);
  for (unsigned Index = 0; Index < Counted.size(); Index++)
    increment(*Counted[Index], Index, Placeholder, File, AliasTag);
}

namespace {

class Lowering {
public:
  Lowering(Module &M, GlobalVariable &File, const LinkOptions &Options)
      : M(M), Calls(M, Options.IsExplicit), Type(compat::pointerTo<PointerType>(Calls.Int64)),
        Pointer(new GlobalVariable(M, Type, /*isConstant=*/false, GlobalValue::InternalLinkage,
                                   Constant::getNullValue(Type), "__prof_counters", nullptr,
                                   GlobalValue::GeneralDynamicTLSModel)),
        Find(defineFind(File)), Read(hasDirectThreadLocals() ? nullptr : defineRead()) {}

  void lower(CallBase &Placeholder) {
    gatherAllocas(*Placeholder.getFunction());
    Placeholder.replaceAllUsesWith(Read ? call(Read, &Placeholder) : readOrFind(&Placeholder));
    Placeholder.eraseFromParent();
  }

private:
  // Elsewhere a function works out a thread-local address once. That would be the wrong thread's
  // after its fiber had moved, so the pointer is read by a function of its own.
  bool hasDirectThreadLocals() const {
    return StringRef(compat::targetTriple(M)).split('-').first == "x86_64" &&
           (M.getPICLevel() == PICLevel::NotPIC || M.getPIELevel() != PIELevel::Default);
  }

  // Returns the function's one instruction, a return whose value is yet to be set.
  ReturnInst *defineFunction(StringRef Name) {
    Function *F = Function::createWithDefaultAttr(
        FunctionType::get(Type, false), GlobalValue::InternalLinkage,
        M.getDataLayout().getProgramAddressSpace(), Name, &M);
    for (Attribute::AttrKind Kind : {Attribute::NoUnwind, Attribute::NoInline, Attribute::NoProfile,
                                     Attribute::NoSanitizeCoverage})
      F->addFnAttr(Kind);
    return IRBuilder<>(BasicBlock::Create(M.getContext(), "", F))
        .CreateRet(Constant::getNullValue(Type));
  }

  Function *defineFind(GlobalVariable &File) {
    auto *Count = cast<ConstantInt>(File.getInitializer()->getAggregateElement(FunctionCountField));
    auto *SpareType = ArrayType::get(Calls.Int64, Count->getZExtValue());
    auto *Spare =
        new GlobalVariable(M, SpareType, /*isConstant=*/false, GlobalValue::InternalLinkage,
                           Constant::getNullValue(SpareType), "__prof_spare_counters");
    ReturnInst *Return = defineFunction("__prof_find_counters");
    Value *Address = Calls.notify(Return, PROF_ABI_FIND_COUNTERS, &File);
    BuilderAt Builder(Return);
    Value *Found = Builder.CreateIntToPtr(Address, Type);
    hideFromSanitizers(*Builder.CreateStore(Found, Pointer));
    Return->setOperand(0, Builder.CreateSelect(Builder.CreateIsNull(Found),
                                               Builder.CreatePointerCast(Spare, Type), Found));

    Function *F = Return->getFunction();
    F->addFnAttr(Attribute::Cold);
    // Its callers then need to save no registers for it.
    if (compat::PreserveMostCanReturn && hasDirectThreadLocals())
      F->setCallingConv(CallingConv::PreserveMost);
    return F;
  }

  Function *defineRead() {
    ReturnInst *Return = defineFunction("__prof_read_counters");
    Return->setOperand(0, readOrFind(Return));
    return Return->getFunction();
  }

  static Value *call(Function *Callee, Instruction *Before) {
    CallInst *Call = BuilderAt(Before).CreateCall(Callee);
    Call->setCallingConv(Callee->getCallingConv());
    return Call;
  }

  Value *readOrFind(Instruction *Before) {
    BuilderAt Builder(Before);
    LoadInst *Kept = Builder.CreateLoad(Type, Pointer);
    hideFromSanitizers(*Kept);
    Instruction *Missing =
        SplitBlockAndInsertIfThen(Builder.CreateIsNull(Kept), Before, /*Unreachable=*/false,
                                  MDBuilder(M.getContext()).createBranchWeights(1, 1U << 20));
    PHINode *Merged = BuilderAt(Before).CreatePHI(Type, 2);
    Merged->addIncoming(Kept, Kept->getParent());
    Merged->addIncoming(call(Find, Missing), Missing->getParent());
    return Merged;
  }

  Module &M;
  Runtime Calls;
  PointerType *const Type;
  GlobalVariable *const Pointer;
  Function *const Find;
  Function *const Read; ///< Null where the pointer is read inline
};

} // namespace

bool lowerCounters(Module &M, const LinkOptions &Options) {
  Function *Placeholder = M.getFunction(PlaceholderName);
  if (!Placeholder) return false;
  if (SmallVector<CallBase *> Uses = callsTo(Placeholder); !Uses.empty()) {
    Lowering Counters(M, *cast<GlobalVariable>(Uses.front()->getArgOperand(0)->stripPointerCasts()),
                      Options);
    for (CallBase *Use : Uses) Counters.lower(*Use);
  }
  Placeholder->eraseFromParent();
  return true;
}

} // namespace profrewrite
