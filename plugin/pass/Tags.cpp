#include "pass/Tags.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Local.h"

#include "pass/Registration.h"
#include "prof/abi.h"

using namespace llvm;

namespace profrewrite {

static StringRef textAt(const Value *Pointer) {
  StringRef Text;
  getConstantStringInfo(Pointer, Text);
  return Text;
}

static void takeLocalTags(Function &Annotate, Tags &Found) {
  for (User *Use : make_early_inc_range(Annotate.users())) {
    auto *Call = cast<CallInst>(Use);
    if (std::optional<Site> Where = Site::decode(textAt(Call->getArgOperand(1)))) {
      Found.Functions.insert({Call->getFunction(), *Where});
      Call->eraseFromParent();
    }
  }
}

static void takeMarkers(Function &StandIn, const Site &Where, Tags &Found) {
  for (User *Use : make_early_inc_range(StandIn.users())) {
    if (auto *Invoke = dyn_cast<InvokeInst>(Use)) Use = changeToCall(Invoke);
    Found.Markers.emplace_back(cast<CallInst>(Use), Where);
  }
}

static bool takeFunctionAnnotations(Module &M, Tags &Found) {
  GlobalVariable *All = M.getGlobalVariable("llvm.global.annotations");
  auto *Entries = All ? dyn_cast<ConstantArray>(All->getInitializer()) : nullptr;
  if (!Entries) return false;

  SmallVector<Constant *> Others;
  for (Value *Operand : Entries->operand_values()) {
    auto *Entry = cast<Constant>(Operand);
    StringRef Text = textAt(Entry->getOperand(1));
    auto *F = dyn_cast<Function>(Entry->getOperand(0)->stripPointerCasts());
    if (std::optional<Site> Where = Site::decode(Text)) {
      if (F && Where->Flags & PROF_ABI_SITE_AROUND_CALL)
        findings().Callees.try_emplace(F->getName().str(), *Where);
      else if (F && !F->isDeclaration())
        Found.Functions.insert({F, *Where});
    } else if (Text.split(':').first.split('.').first != "prof") {
      Others.push_back(Entry);
    }
  }
  if (Others.size() == Entries->getNumOperands()) return false;
  if (!Others.empty()) {
    auto *Type = ArrayType::get(Entries->getType()->getElementType(), Others.size());
    auto *Rest = new GlobalVariable(M, Type, All->isConstant(), All->getLinkage(),
                                    ConstantArray::get(Type, Others));
    Rest->setSection(All->getSection());
    Rest->takeName(All);
  }
  All->eraseFromParent();
  return true;
}

Tags takeTags(Module &M) {
  Tags Found;
  for (Function &F : M) {
    if (!F.isDeclaration()) continue;
    if (F.getIntrinsicID() == Intrinsic::var_annotation)
      takeLocalTags(F, Found);
    else if (std::optional<Site> Where = Site::decode(F.getName()))
      takeMarkers(F, *Where, Found);
  }
  Found.HasChangedModule =
      takeFunctionAnnotations(M, Found) || !Found.Functions.empty() || !Found.Markers.empty();
  return Found;
}

} // namespace profrewrite
