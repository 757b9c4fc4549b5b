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
    } else if (Binary && Binary->isEqualityOp() && isZero(Binary->getLHS())) {
      IsNegated ^= Binary->getOpcode() == BO_EQ;
      Tested = Binary->getRHS();
    } else if (Call && Call->getBuiltinCallee() == Builtin::BI__builtin_expect) {
      Tested = Call->getArg(0);
    } else {
      return Tested;
    }
  }
}

// The earlier operands of && and || are tested by blocks of their own.
static const Expr *lastOperand(const Expr *Tested) {
  const auto *Binary = dyn_cast<BinaryOperator>(Tested->IgnoreParens());
  return Binary && Binary->isLogicalOp() ? lastOperand(Binary->getRHS()) : Tested;
}

static bool hasCall(const Stmt *Statement) {
  return isa<CallExpr>(Statement) || llvm::any_of(Statement->children(), [](const Stmt *Child) {
           return Child && hasCall(Child);
         });
}

void Conditions::addGuard(const Stmt &Part) {
  Guards.insert(&Part);
  for (const Stmt *Child : Part.children())
    if (Child) addGuard(*Child);
}

// Returns whether the statement holds a marker.
bool Conditions::findGuards(const Stmt &Statement, const std::set<const Stmt *> &Markers) {
  bool HasMarker = Markers.count(&Statement);
  for (const Stmt *Child : Statement.children()) HasMarker |= Child && findGuards(*Child, Markers);
  const auto *If = dyn_cast<IfStmt>(&Statement);
  const auto *Switch = dyn_cast<SwitchStmt>(&Statement);
  const Expr *Tested = If ? If->getCond() : Switch ? Switch->getCond() : dyn_cast<Expr>(&Statement);
  if (HasMarker && Tested) addGuard(*Tested);
  return HasMarker;
}

unsigned Conditions::numberOf(const llvm::FoldingSetNodeID &Shape, const Expr *Tested) {
  auto [Entry, IsNew] = Numbers.emplace(Shape, All.size());
  if (IsNew) collectVariables(Tested, All.emplace_back().Variables);
  All[Entry->second].TimesTested++;
  return Entry->second;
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

  unsigned Number = numberOf(Shape, Tested);
  if (isa<DeclRefExpr>(Tested)) All[Number].Flag = variableNamedBy(Tested);
  Tests[&Block][0] = {Number, IsNegated};
}

// Each case is the condition that the value equals its constant.
void Conditions::addSwitch(const CFGBlock &Block, const Expr *Tested) {
  for (unsigned Branch = 0; Branch + 1 < Block.succ_size(); Branch++) {
    const CFGBlock *Next = Block.succ_begin()[Branch];
    const auto *Case = Next ? dyn_cast_or_null<CaseStmt>(Next->getLabel()) : nullptr;
    if (!Case) continue;
    llvm::FoldingSetNodeID Shape;
    Tested->Profile(Shape, Context, /*Canonical=*/true);
    Case->getLHS()->Profile(Shape, Context, /*Canonical=*/true);
    Tests[&Block][Branch] = {numberOf(Shape, Tested), false};
  }
}

Conditions::Conditions(const CFG &Graph, const Stmt &Body, const std::set<const Stmt *> &Markers,
                       const ASTContext &Context)
    : Context(Context) {
  findGuards(Body, Markers);
  for (const CFGBlock *Block : Graph) {
    const Stmt *Terminator = Block->getTerminatorStmt();
    const auto *Switch = dyn_cast_or_null<SwitchStmt>(Terminator);
    bool HasTwoWays =
        Terminator && Block->succ_size() == 2 && !isa<CXXTryStmt, IndirectGotoStmt>(Terminator);
    const Expr *Tested = Switch       ? Switch->getCond()
                         : HasTwoWays ? dyn_cast_or_null<Expr>(Block->getTerminatorCondition())
                                      : nullptr;
    if (!Tested) continue;
    if (!Switch) Tested = lastOperand(Tested);
    // A call that guards markers asks whether to profile; any other may answer differently each
    // time.
    if (hasCall(Tested) && !Guards.count(Tested)) continue;
    if (Switch)
      addSwitch(*Block, Tested);
    else
      addTest(*Block, Tested);
  }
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
    if (Unary->isIncrementDecrementOp() || Unary->getOpcode() == UO_AddrOf)
      assign(variableNamedBy(Unary->getSubExpr()), nullptr, Known);
  } else if (const auto *Call = dyn_cast<CallExpr>(&Statement)) {
    for (const Expr *Argument : Call->arguments())
      if (Argument->isLValue() && !Argument->getType().isConstQualified())
        assign(variableNamedBy(Argument), nullptr, Known);
  } else if (const auto *Declarations = dyn_cast<DeclStmt>(&Statement)) {
    for (const Decl *Declared : Declarations->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(Declared);
          Variable && !Variable->isStaticLocal())
        assign(Variable, Variable->getInit(), Known);
  }
}

bool Conditions::learn(Test Taken, bool Outcome, Facts &Known) const {
  bool Truth = Outcome != Taken.IsNegated;
  if (auto Fact = Known.find(Taken.Number); Fact != Known.end()) return Fact->second == Truth;
  if (All[Taken.Number].TimesTested > 1) Known[Taken.Number] = Truth;
  return true;
}

bool Conditions::assume(const CFGBlock &Block, unsigned Branch, Facts &Known) const {
  auto Found = Tests.find(&Block);
  return Found == Tests.end() || llvm::all_of(Found->second, [&](const auto &Entry) {
           return learn(Entry.second, Entry.first == Branch, Known);
         });
}

} // namespace profrewrite
