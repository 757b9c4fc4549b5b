#include "select/Conditions.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Analysis/CFG.h"
#include "clang/Basic/Builtins.h"

using namespace clang;

namespace profrewrite {

static const Decl *variableNamedBy(const Stmt *Statement) {
  const auto *Name = dyn_cast<Expr>(Statement);
  if (!Name) return nullptr;
  Name = Name->IgnoreParenImpCasts();
  if (const auto *Member = dyn_cast<MemberExpr>(Name)) return Member->getMemberDecl();
  const auto *Reference = dyn_cast<DeclRefExpr>(Name);
  return Reference ? Reference->getDecl() : nullptr;
}

static void collectVariables(const Stmt *Statement, std::set<const Decl *> &Variables) {
  if (const Decl *Variable = variableNamedBy(Statement)) Variables.insert(Variable);
  for (const Stmt *Child : Statement->children())
    if (Child) collectVariables(Child, Variables);
}

static bool isZero(const Expr *Value) {
  Value = Value->IgnoreParenCasts();
  const auto *Integer = dyn_cast<IntegerLiteral>(Value);
  return Integer ? Integer->getValue() == 0 : isa<CXXNullPtrLiteralExpr, GNUNullExpr>(Value);
}

// Takes off `!`, a comparison with zero and __builtin_expect, so that all the spellings agree.
static const Expr *stripNegations(const Expr *Tested, bool &IsNegated) {
  for (;;) {
    Tested = Tested->IgnoreParenImpCasts();
    const auto *Unary = dyn_cast<UnaryOperator>(Tested);
    const auto *Binary = dyn_cast<BinaryOperator>(Tested);
    const auto *Call = dyn_cast<CallExpr>(Tested);
    if (Unary && Unary->getOpcode() == UO_LNot) {
      IsNegated = !IsNegated;
      Tested = Unary->getSubExpr();
    } else if (Binary && Binary->isEqualityOp() && isZero(Binary->getRHS())) {
      IsNegated ^= Binary->getOpcode() == BO_EQ;
      Tested = Binary->getLHS();
    } else if (Call && Call->getBuiltinCallee() == Builtin::BI__builtin_expect) {
      Tested = Call->getArg(0);
    } else {
      return Tested;
    }
  }
}

void Conditions::addTest(const CFGBlock &Block, const Expr *Tested) {
  bool IsNegated = false;
  Tested = stripNegations(Tested, IsNegated);
  llvm::FoldingSetNodeID Shape;
  const auto *Comparison = dyn_cast<BinaryOperator>(Tested);
  if (Comparison && (Comparison->isEqualityOp() || Comparison->isRelationalOp())) {
    BinaryOperatorKind Kind = Comparison->getOpcode();
    BinaryOperatorKind Opposite = BinaryOperator::negateComparisonOp(Kind);
    IsNegated ^= Opposite < Kind;
    Shape.AddInteger(static_cast<int>(std::min(Kind, Opposite)));
    for (const Stmt *Side : Comparison->children()) Side->Profile(Shape, Context, true);
  } else {
    Tested->Profile(Shape, Context, /*Canonical=*/true);
  }

  auto [Entry, IsNew] = Numbers.emplace(Shape, All.size());
  if (IsNew) {
    Condition &Added = All.emplace_back();
    collectVariables(Tested, Added.Variables);
    if (isa<DeclRefExpr>(Tested)) Added.Flag = variableNamedBy(Tested);
  }
  All[Entry->second].TimesTested++;
  Tests[&Block] = {Entry->second, IsNegated};
}

Conditions::Conditions(const CFG &Graph, const ASTContext &Context) : Context(Context) {
  for (const CFGBlock *Block : Graph)
    if (Block->succ_size() == 2 &&
        !isa_and_nonnull<SwitchStmt, CXXTryStmt, IndirectGotoStmt>(Block->getTerminatorStmt()))
      if (const Expr *Tested = Block->getLastCondition()) addTest(*Block, Tested);
}

void Conditions::assign(const Decl *Variable, const Expr *Value, Facts &Known) const {
  for (unsigned Number = 0; Variable && Number < All.size(); Number++) {
    if (!All[Number].Variables.count(Variable)) continue;
    bool Truth = false;
    if (All[Number].Flag == Variable && Value && !Value->isValueDependent() &&
        Value->EvaluateAsBooleanCondition(Truth, Context))
      Known[Number] = Truth;
    else
      Known.erase(Number);
  }
}

void Conditions::apply(const Stmt &Statement, Facts &Known) const {
  if (const auto *Binary = dyn_cast<BinaryOperator>(&Statement)) {
    if (Binary->isAssignmentOp())
      assign(variableNamedBy(Binary->getLHS()),
             Binary->isCompoundAssignmentOp() ? nullptr : Binary->getRHS(), Known);
  } else if (const auto *Unary = dyn_cast<UnaryOperator>(&Statement)) {
    if (Unary->isIncrementDecrementOp())
      assign(variableNamedBy(Unary->getSubExpr()), nullptr, Known);
  } else if (const auto *Declarations = dyn_cast<DeclStmt>(&Statement)) {
    for (const Decl *Declared : Declarations->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(Declared);
          Variable && !Variable->isStaticLocal())
        assign(Variable, Variable->getInit(), Known);
  }
}

bool Conditions::assume(const CFGBlock &Block, unsigned Branch, Facts &Known) const {
  auto Found = Tests.find(&Block);
  if (Found == Tests.end()) return true;
  auto [Number, IsNegated] = Found->second;
  bool Truth = (Branch == 0) != IsNegated;
  if (auto Fact = Known.find(Number); Fact != Known.end()) return Fact->second == Truth;
  if (All[Number].TimesTested > 1) Known[Number] = Truth;
  return true;
}

} // namespace profrewrite
