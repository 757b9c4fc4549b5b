#include "ast/Tagger.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/Mangle.h"
#include "clang/AST/StmtCXX.h"

#include "Compat.h"
#include "pass/Registration.h"
#include "select/Functions.h"

using namespace clang;

namespace profrewrite {
namespace {

class Tagger : public Finder {
public:
  Tagger(const Arguments &Args, DiagnosticsEngine &Engine, bool MakesCode)
      : Finder(Args, Engine), MakesCode(MakesCode) {}

private:
  void foundFunction(FunctionDecl &Function, const Site &Where) override {
    if (!shouldTag()) return;
    if (Args.Verbose)
      Report.remark(Function.getLocation(), "function '" + Where.Label + "' (" +
                                                symbolOf(Function) + ") is " + Where.role());
    foundPrototype(Function);
    // A kernel's launch stub has none of its body, but does have its annotations.
    if (Function.hasAttr<CUDAGlobalAttr>())
      Function.addAttr(annotationFor(Where));
    else
      Function.setBody(withTag(Function.getBody(), Function, Where));
  }

  // The compiler may merge or drop the calls of a const or pure function.
  void foundPrototype(FunctionDecl &Function) override {
    if (!MakesCode) return;
    for (FunctionDecl *Declaration : Function.redecls()) {
      if (Declaration->hasAttr<ConstAttr>()) Declaration->dropAttr<ConstAttr>();
      if (Declaration->hasAttr<PureAttr>()) Declaration->dropAttr<PureAttr>();
    }
  }

  // The call keeps its type and its arguments. Only the name of its function changes, to the site.
  void foundMarker(const Marker &Found) override {
    SourceLocation Location = Found.Call->getBeginLoc();
    if (!shouldTag()) return;
    const FunctionDecl &Original = *Found.Call->getDirectCallee();
    if (Args.Verbose)
      Report.remark(Location, Twine("marker ") + (Found.isEnd() ? "ends" : "begins") + " '" +
                                  Found.Where.Label + "' (" + symbolOf(Original) + ")");

    FunctionDecl *StandIn = replaceCallee(*Found.Call, Context->getTranslationUnitDecl(),
                                          Context->Idents.get(Found.Where.encode()));
    StandIn->addAttr(NoThrowAttr::CreateImplicit(*Context));
  }

  // A call has no place for a tag, so the pass gets the symbol, and finds its calls.
  void foundCall(CallExpr &Call, FunctionDecl *, const std::optional<Site> &Where) override {
    if (!Where || !shouldTag()) return;
    FunctionDecl &Callee = *Call.getDirectCallee();
    if (Args.Verbose) Report.remark(Call.getExprLoc(), "call of '" + Where->Label + "' is a range");
    if (!MakesCode) return;
    // Clang numbers such types as lambdas when it makes the code, so only it knows those symbols.
    std::string Symbol = symbolOf(Callee);
    if (Callee.isExternallyVisible() || Symbol.find("$_") == std::string::npos)
      findings().Callees.try_emplace(Symbol, *Where);
    else if (AnnotatedCallees.insert(&Callee).second)
      Callee.addAttr(annotationFor(*Where));
    // Clang turns the likes of memcpy into instructions. A copy of the declaration stays a call.
    if (!Callee.getBuiltinID() || Callee.hasBody()) return;
    FunctionDecl *Copy = replaceCallee(Call, Callee.getDeclContext(), *Callee.getIdentifier());
    for (const Attr *Kept : Callee.attrs())
      if (isa<AsmLabelAttr, NoThrowAttr>(Kept)) Copy->addAttr(Kept->clone(*Context));
  }

  void HandleTranslationUnit(ASTContext &) override {
    Kernels.warn(Args, Report, /*HasRangesInStubs=*/true);
    findings().Patterns = Args.outcomeOfPatterns();
  }

  // Has the call go to a new declaration of the same type, and returns that.
  FunctionDecl *replaceCallee(CallExpr &Call, DeclContext *Scope, IdentifierInfo &NewName) {
    const FunctionDecl &Original = *Call.getDirectCallee();
    SourceLocation Location = Call.getBeginLoc();
    QualType Type = Original.getType();
    auto *StandIn = FunctionDecl::Create(*Context, Scope, Location, Location, &NewName, Type,
                                         Context->getTrivialTypeSourceInfo(Type), SC_Extern);
    SmallVector<ParmVarDecl *, 2> Parameters;
    for (const ParmVarDecl *Parameter : Original.parameters())
      Parameters.push_back(ParmVarDecl::Create(*Context, StandIn, Location, Location, nullptr,
                                               Parameter->getType(), nullptr, SC_None, nullptr));
    StandIn->setParams(Parameters);
    StandIn->setImplicit();
    StandIn->addAttr(NoDebugAttr::CreateImplicit(*Context));

    auto *Name = DeclRefExpr::Create(*Context, {}, {}, StandIn, false, Location, Type,
                                     Context->getLangOpts().CPlusPlus ? VK_LValue : VK_PRValue);
    Call.setCallee(ImplicitCastExpr::Create(*Context, Context->getPointerType(Type),
                                            CK_FunctionToPointerDecay, Name, nullptr, VK_PRValue,
                                            FPOptionsOverride()));
    return StandIn;
  }

  bool shouldTag() const { return MakesCode || Args.Verbose; }

  std::string symbolOf(const FunctionDecl &Function) {
    if (!Symbols) Symbols = std::make_unique<ASTNameGenerator>(*Context);
    return Symbols->getName(&Function);
  }

  AnnotateAttr *annotationFor(const Site &Where) {
    return AnnotateAttr::CreateImplicit(*Context, Where.encode(), nullptr, 0);
  }

  // An annotated local marks exactly those symbols that hold the body, whichever constructors,
  // destructors and thunks are made from it. It is initialised, for the sake of constexpr.
  Stmt *tagStatement(FunctionDecl &Function, SourceLocation Location, const Site &Where) {
    QualType Type = Context->IntTy;
    auto *Tag = VarDecl::Create(*Context, &Function, Location, Location,
                                &Context->Idents.get("__profrewrite_tag"), Type,
                                Context->getTrivialTypeSourceInfo(Type), SC_None);
    Tag->setInit(IntegerLiteral::Create(*Context, llvm::APInt(Context->getIntWidth(Type), 0), Type,
                                        Location));
    Tag->setImplicit();
    Tag->addAttr(annotationFor(Where));
    Tag->addAttr(NoDebugAttr::CreateImplicit(*Context));
    return new (*Context) DeclStmt(DeclGroupRef(Tag), Location, Location);
  }

  Stmt *withTag(Stmt *Body, FunctionDecl &Function, const Site &Where) {
    auto *Block = dyn_cast<CompoundStmt>(Body);
    if (!Block) {
      // The first child of a function-try-block or a coroutine is the block that was written.
      Stmt *&Inner = *Body->child_begin();
      Inner = withTag(Inner, Function, Where);
      return Body;
    }
    SmallVector<Stmt *> Statements = {tagStatement(Function, Block->getLBracLoc(), Where)};
    Statements.append(Block->body_begin(), Block->body_end());
    return compat::withStatements(*Context, *Block, Statements);
  }

  const bool MakesCode;
  llvm::DenseSet<const FunctionDecl *> AnnotatedCallees;
  std::unique_ptr<ASTNameGenerator> Symbols;
};

} // namespace

std::unique_ptr<Finder> createTagger(const Arguments &Args, DiagnosticsEngine &Engine,
                                     bool MakesCode) {
  return std::make_unique<Tagger>(Args, Engine, MakesCode);
}

} // namespace profrewrite
