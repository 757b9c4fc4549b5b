#include "select/Kernels.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/Expr.h"

#include "select/Functions.h"
#include "select/Headers.h"

using namespace clang;

namespace profrewrite {

bool mayLaunchKernels(const FunctionDecl *Function, const ASTContext &Context) {
  // What nvcc hands to the host's compiler is plain C++, in which each launch calls this.
  if (Context.Idents.find("__cudaPushCallConfiguration") == Context.Idents.end()) return false;
  if (!Function) return true;
  return !isMadeByNvcc(*Function) && !Function->hasAttr<CUDAGlobalAttr>() &&
         !isInCudaToolkit(Context.getSourceManager(), Function->getLocation());
}

static const DeclRefExpr *functionNamedBy(const Expr *Value) {
  Value = Value->IgnoreParenCasts();
  if (const auto *Operator = dyn_cast<UnaryOperator>(Value))
    return functionNamedBy(Operator->getSubExpr());
  const auto *Name = dyn_cast<DeclRefExpr>(Value);
  return Name && isa<FunctionDecl>(Name->getDecl()) ? Name : nullptr;
}

// The others only ask about a kernel, or set its attributes.
static bool leadsToLaunch(StringRef Name) {
  return (Name.contains("Launch") && Name.contains("Kernel")) || Name == "cudaGetFuncBySymbol" ||
         Name == "cudaGetKernel";
}

void KernelAddresses::addCall(const CallExpr &Call) {
  if (const DeclRefExpr *Name = functionNamedBy(Call.getCallee())) Expected[Name].IsHarmless = true;
  const FunctionDecl *Callee = Call.getDirectCallee();
  if (!Callee || !Callee->getIdentifier() || Callee->getName().take_front(2) != "cu" ||
      !isInCudaToolkit(Callee->getASTContext().getSourceManager(),
                       Callee->getFirstDecl()->getLocation()))
    return;
  bool Launches = leadsToLaunch(Callee->getName()), NamesKernel = false;
  for (const Expr *Argument : Call.arguments()) {
    if (const DeclRefExpr *Name = functionNamedBy(Argument)) {
      Expected[Name] = {Name, Callee, /*IsHarmless=*/!Launches};
      NamesKernel = true;
    }
  }
  LaunchesPointers |= Launches && !NamesKernel;
}

void KernelAddresses::add(const Stmt &Statement) {
  if (const auto *Call = dyn_cast<CallExpr>(&Statement)) {
    addCall(*Call);
  } else if (const auto *Cast = dyn_cast<CastExpr>(&Statement)) {
    const DeclRefExpr *Name = functionNamedBy(Cast);
    if (Name && Cast->getType()->isVoidPointerType()) Expected[Name].IsUntyped = true;
    if (Name && Cast->getType()->isVoidType()) Expected[Name].IsHarmless = true;
  } else if (const auto *Name = dyn_cast<DeclRefExpr>(&Statement)) {
    Use Found = Expected.lookup(Name);
    Expected.erase(Name);
    Found.Name = Name;
    if (isa<FunctionDecl>(Name->getDecl()) && !Found.IsHarmless && !Name->isNonOdrUse())
      Uses.push_back(Found);
  }
}

// nvcc takes the attribute off, and gives the kernel a body that calls a stub.
static bool isKernel(const FunctionDecl &Function) {
  const Stmt *Body = Function.getBody();
  return Function.hasAttr<CUDAGlobalAttr>() ||
         (Body && llvm::any_of(Body->children(), [](const Stmt *Next) {
            const auto *Call = dyn_cast_or_null<CallExpr>(Next);
            return Call && Call->getDirectCallee() && isMadeByNvcc(*Call->getDirectCallee());
          }));
}

void KernelAddresses::warn(const Arguments &Args, Reporter &Report, bool HasRangesInStubs) const {
  for (const Use &Found : Uses) {
    const FunctionDecl &Kernel = *cast<FunctionDecl>(Found.Name->getDecl())->getMostRecentDecl();
    if (!Found.Launcher && !isKernel(Kernel)) continue;
    std::optional<Site> Where = selectFunction(Kernel, Args, Report);
    if (!Where) continue;
    std::string Which;
    if (Found.Launcher)
      Which = "through " + Found.Launcher->getNameAsString() +
              " are not profiled, only those with <<<...>>>";
    else if (!HasRangesInStubs)
      Which = "through this pointer are not profiled, only those that name it before <<<...>>>";
    else if (Found.IsUntyped || LaunchesPointers)
      Which = "through this pointer are profiled only if they are made with <<<...>>>";
    if (!Which.empty())
      Report.warning(Found.Name->getLocation(), "launches of '" + Where->Label + "' " + Which +
                                                    "; put markers around the others");
  }
}

} // namespace profrewrite
