#include "select/Finder.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclFriend.h"
#include "clang/AST/DeclObjC.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "clang/AST/StmtOpenMP.h"
#include "clang/Basic/SourceManager.h"

#include "select/Balance.h"
#include "select/Functions.h"
#include "select/Headers.h"

using namespace clang;

namespace profrewrite {

bool Finder::HandleTopLevelDecl(DeclGroupRef Group) {
  for (Decl *Declaration : Group) visitDecl(*Declaration);
  return true;
}

void Finder::HandleInlineFunctionDefinition(FunctionDecl *Function) { visitDecl(*Function); }
void Finder::HandleCXXStaticMemberVarInstantiation(VarDecl *Variable) { visitDecl(*Variable); }

// A function that is defaulted in its class gets its body when it is first used.
void Finder::CompletedImplicitDefinition(const FunctionDecl *Function) {
  if (!Function->isImplicit()) visitDecl(const_cast<FunctionDecl &>(*Function));
}

// A lambda may stand in a type or a template argument, where no walk of code finds it.
void Finder::DeclarationMarkedUsed(const Decl *Used) {
  if (const auto *Function = dyn_cast<FunctionDecl>(Used);
      Function && isLambdaCallOperator(Function))
    visitDecl(const_cast<FunctionDecl &>(*Function));
}

// Members that have no body come no other way, and their annotations must be checked too.
void Finder::HandleTagDeclDefinition(TagDecl *Tag) {
  auto *Class = dyn_cast<CXXRecordDecl>(Tag);
  if (!Class || isInSystemHeader(*Class)) return;
  checkAnnotations(*Class);
  for (CXXMethodDecl *Method : Class->methods())
    if (Method->hasAttr<AnnotateAttr>() && !Method->doesThisDeclarationHaveABody())
      visitDecl(*Method);
}

bool Finder::isInSystemHeader(const Decl &Declaration) const {
  return profrewrite::isInSystemHeader(Context->getSourceManager(), Declaration.getLocation());
}

void Finder::checkAnnotations(const Decl &Declaration) {
  if (!isa<FunctionDecl>(Declaration))
    for (const Attr *Attribute : Declaration.attrs()) warnOfMisplacedAnnotation(*Attribute, Report);
}

void Finder::visitDecl(Decl &Declaration) {
  if (Declaration.isInvalidDecl()) return;
  checkAnnotations(Declaration);
  if (FunctionDecl *Function = Declaration.getAsFunction()) {
    // Walking the standard library's bodies would slow every compilation.
    if (Function->hasAttr<AnnotateAttr>() || !isInSystemHeader(*Function)) visitFunction(*Function);
  } else if (isa<NamespaceDecl, LinkageSpecDecl, ExportDecl, ObjCImplDecl>(Declaration)) {
    for (Decl *Member : cast<DeclContext>(&Declaration)->decls()) visitDecl(*Member);
  } else if (Declaration.isTemplated() || isInSystemHeader(Declaration)) {
    return;
  } else if (auto *Variable = dyn_cast<VarDecl>(&Declaration)) {
    std::vector<Marker> Markers;
    visitCode(Variable->getInit(), nullptr, Markers);
    for (const Marker &Found : Markers) foundMarker(Found);
  } else if (auto *Class = dyn_cast<CXXRecordDecl>(&Declaration)) {
    // Initialisers may hold lambdas, and older Clangs hand over no member with a try block.
    for (Decl *Member : Class->decls()) {
      std::vector<Marker> Markers;
      if (auto *Field = dyn_cast<FieldDecl>(Member))
        visitCode(Field->getInClassInitializer(), nullptr, Markers);
      else if (auto *Friend = dyn_cast<FriendDecl>(Member); Friend && Friend->getFriendDecl())
        visitDecl(*Friend->getFriendDecl());
      else if (!Member->isImplicit())
        visitDecl(*Member);
      for (const Marker &Found : Markers) foundMarker(Found);
    }
  }
}

void Finder::visitFunction(FunctionDecl &Function) {
  bool IsAnnotated = readAnnotations(Function, Report).Selects;
  if (Function.isDependentContext()) return;
  if (!Function.isThisDeclarationADefinition()) {
    if (IsAnnotated) foundPrototype(Function);
    return;
  }
  bool HasBody = Function.doesThisDeclarationHaveABody() && Function.getBody();
  if (HasBody && !Visited.insert(&Function).second) return;
  std::optional<Site> Where = selectFunction(Function, Args, Report);
  if (!HasBody) return;

  std::vector<Marker> Markers;
  if (auto *Constructor = dyn_cast<CXXConstructorDecl>(&Function))
    for (CXXCtorInitializer *Initializer : Constructor->inits())
      visitCode(Initializer->getInit(), &Function, Markers);
  visitCode(Function.getBody(), &Function, Markers);
  checkBalance(Function, Markers, Report);
  for (const Marker &Found : Markers) foundMarker(Found);
  if (Where) foundFunction(Function, *Where);
}

// Whether the value of `Child` goes anywhere, given whether that of its parent does.
static bool isResultUsed(const Stmt &Parent, bool IsParentUsed, const Stmt *Child) {
  if (const auto *Block = dyn_cast<CompoundStmt>(&Parent))
    return IsParentUsed && Child == Block->body_back();
  if (isa<ParenExpr, FullExpr, StmtExpr, LabelStmt, AttributedStmt, CXXBindTemporaryExpr>(Parent))
    return IsParentUsed;
  if (const auto *Cast = dyn_cast<CastExpr>(&Parent)) return Cast->getCastKind() != CK_ToVoid;
  if (const auto *Binary = dyn_cast<BinaryOperator>(&Parent); Binary && Binary->isCommaOp())
    return IsParentUsed && Child == Binary->getRHS();
  if (const auto *Choice = dyn_cast<ConditionalOperator>(&Parent))
    return IsParentUsed || Child == Choice->getCond();
  if (const auto *If = dyn_cast<IfStmt>(&Parent)) return Child == If->getCond();
  if (const auto *For = dyn_cast<ForStmt>(&Parent)) return Child == For->getCond();
  if (const auto *While = dyn_cast<WhileStmt>(&Parent)) return Child == While->getCond();
  if (const auto *Do = dyn_cast<DoStmt>(&Parent)) return Child == Do->getCond();
  if (const auto *Switch = dyn_cast<SwitchStmt>(&Parent)) return Child == Switch->getCond();
  return isa<Expr, ReturnStmt, CoreturnStmt, DeclStmt, AsmStmt, IndirectGotoStmt>(Parent);
}

// The code that runs as part of a statement, which is not always its children.
static SmallVector<Stmt *> partsOf(Stmt &Statement) {
  if (auto *Lambda = dyn_cast<LambdaExpr>(&Statement))
    return {Lambda->capture_init_begin(), Lambda->capture_init_end()};
  if (auto *Captured = dyn_cast<CapturedStmt>(&Statement)) return {Captured->getCapturedStmt()};
  if (auto *Block = dyn_cast<BlockExpr>(&Statement)) return {Block->getBody()};
  if (auto *Default = dyn_cast<CXXDefaultArgExpr>(&Statement)) return {Default->getExpr()};
  if (auto *Default = dyn_cast<CXXDefaultInitExpr>(&Statement)) return {Default->getExpr()};
  return {Statement.child_begin(), Statement.child_end()};
}

// With a list for a stack, since generated code can nest expressions very deeply.
void Finder::visitCode(Stmt *Root, FunctionDecl *Enclosing, std::vector<Marker> &Markers) {
  if (!Root) return;
  bool MayLaunch = mayLaunchKernels(Enclosing, *Context);
  SmallVector<std::pair<Stmt *, bool>> Pending = {{Root, isa<Expr>(Root)}};
  while (!Pending.empty()) {
    auto [Statement, IsUsed] = Pending.pop_back_val();
    foundStatement(*Statement, Enclosing);
    if (MayLaunch) Kernels.add(*Statement);
    if (auto *Lambda = dyn_cast<LambdaExpr>(Statement)) {
      visitDecl(*Lambda->getCallOperator());
    } else if (auto *Declarations = dyn_cast<DeclStmt>(Statement)) {
      for (Decl *Local : Declarations->decls()) {
        checkAnnotations(*Local);
        if (isa<CXXRecordDecl>(Local)) visitDecl(*Local);
      }
    } else if (auto *Block = dyn_cast<BlockExpr>(Statement)) {
      checkAnnotations(*Block->getBlockDecl());
    } else if (auto *Attributed = dyn_cast<AttributedStmt>(Statement)) {
      for (const Attr *Attribute : Attributed->getAttrs())
        warnOfMisplacedAnnotation(*Attribute, Report);
    } else if (auto *Call = dyn_cast<CallExpr>(Statement)) {
      if (std::optional<Marker> Found = matchMarker(*Call, IsUsed, *Context, Args, Report))
        Markers.push_back(std::move(*Found));
      else if (!Args.Calls.empty())
        foundCall(*Call, Enclosing, selectCall(*Call, Args, Report));
    }
    SmallVector<Stmt *> Parts = partsOf(*Statement);
    for (Stmt *Part : llvm::reverse(Parts))
      if (Part) Pending.emplace_back(Part, isResultUsed(*Statement, IsUsed, Part));
  }
}

} // namespace profrewrite
