#include "select/Markers.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

#include "prof/abi.h"
#include "select/Functions.h"

using namespace clang;

namespace profrewrite {

bool Marker::isEnd() const { return Where.Flags & PROF_ABI_SITE_MARKER_END; }

bool isMarkerOfHeader(const FunctionDecl &Function) {
  return Function.getNumParams() == 2 && Function.getParamDecl(0)->getName() == "prof_marker_label";
}

static bool isMarkerFunction(const FunctionDecl &Function, const Arguments &Args) {
  if (!Function.getIdentifier() || Function.getNumParams() != 2 ||
      !llvm::is_contained(Args.Markers, Function.getName()))
    return false;
  const ASTContext &Context = Function.getASTContext();
  QualType Label = Function.getParamDecl(0)->getType(), Flag = Function.getParamDecl(1)->getType();
  return Function.getDeclContext()->getRedeclContext()->isTranslationUnit() &&
         !Function.isVariadic() && Function.getTemplatedKind() == FunctionDecl::TK_NonTemplate &&
         Context.hasSameUnqualifiedType(Label,
                                        Context.getPointerType(Context.CharTy.withConst())) &&
         (Flag->isBooleanType() || Flag->isSpecificBuiltinType(BuiltinType::Int));
}

// IgnoreParenImpCasts would also see through a template parameter, which is not written here.
static const Expr *asWritten(const Expr *Argument) {
  for (;;) {
    if (const auto *Parentheses = dyn_cast<ParenExpr>(Argument))
      Argument = Parentheses->getSubExpr();
    else if (const auto *Conversion = dyn_cast<ImplicitCastExpr>(Argument))
      Argument = Conversion->getSubExpr();
    else
      return Argument;
  }
}

// The macro whose body holds the token, even if the token then passed through other macros.
static StringRef macroThatSpells(SourceLocation Token, const ASTContext &Context) {
  const SourceManager &Sources = Context.getSourceManager();
  while (Sources.isMacroArgExpansion(Token)) Token = Sources.getImmediateSpellingLoc(Token);
  return Token.isMacroID() ? Lexer::getImmediateMacroName(Token, Sources, Context.getLangOpts())
                           : StringRef();
}

static std::optional<bool> writtenTruth(const Expr *Argument, const ASTContext &Context) {
  Argument = asWritten(Argument);
  if (const auto *Literal = dyn_cast<CXXBoolLiteralExpr>(Argument)) return Literal->getValue();
  const auto *Reference = dyn_cast<DeclRefExpr>(Argument);
  std::string Name = Reference ? Reference->getDecl()->getNameAsString()
                               : macroThatSpells(Argument->getBeginLoc(), Context).str();
  bool IsWholeArgument =
      Reference || macroThatSpells(Argument->getEndLoc(), Context) == StringRef(Name);
  if (!IsWholeArgument || (Name != "true" && Name != "false")) return std::nullopt;
  return Name == "true";
}

static const StringLiteral *writtenLabel(const Expr *Argument) {
  return dyn_cast<StringLiteral>(asWritten(Argument));
}

static std::optional<bool> constantTruth(const Expr *Argument, const ASTContext &Context) {
  bool Value = false;
  if (Argument->HasSideEffects(Context) || !Argument->EvaluateAsBooleanCondition(Value, Context))
    return std::nullopt;
  return Value;
}

// Also __func__, and a constant that points into a literal or names an array made from one.
static std::optional<StringRef> constantLabel(const Expr *Argument, const ASTContext &Context) {
  Expr::EvalResult Result;
  if (!Argument->EvaluateAsRValue(Result, Context) || Result.HasSideEffects ||
      !Result.Val.isLValue())
    return std::nullopt;
  APValue::LValueBase Base = Result.Val.getLValueBase();
  const auto *Text = Base.dyn_cast<const Expr *>();
  if (const auto *Array = dyn_cast_or_null<VarDecl>(Base.dyn_cast<const ValueDecl *>()))
    if (Array->getType()->isArrayType() && Array->getType().isConstant(Context))
      Text = Array->getAnyInitializer();
  if (const auto *Name = dyn_cast_or_null<PredefinedExpr>(Text)) Text = Name->getFunctionName();
  const StringLiteral *Literal = Text ? writtenLabel(Text) : nullptr;
  if (!Literal) return std::nullopt;
  return Literal->getBytes().substr(Result.Val.getLValueOffset().getQuantity());
}

// As under -save-temps.
static bool isPreprocessedC(const ASTContext &Context) {
  const SourceManager &Sources = Context.getSourceManager();
  return Sources.getFilename(Sources.getLocForStartOfFile(Sources.getMainFileID())).take_back(2) ==
         ".i";
}

std::optional<Marker> matchMarker(CallExpr &Call, bool IsResultUsed, ASTContext &Context,
                                  const Arguments &Args, Reporter &Report) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  if (!Callee || Call.getNumArgs() != 2 || !isMarkerFunction(*Callee, Args) ||
      Call.isInstantiationDependent() || (IsResultUsed && !Call.getType()->isVoidType()))
    return std::nullopt;

  bool IsOfHeader = llvm::any_of(Callee->redecls(), [](const FunctionDecl *Declaration) {
    return isMarkerOfHeader(*Declaration);
  });
  std::optional<bool> Begins =
      IsOfHeader ? constantTruth(Call.getArg(1), Context) : writtenTruth(Call.getArg(1), Context);
  std::optional<StringRef> Label;
  if (IsOfHeader || writtenLabel(Call.getArg(0))) Label = constantLabel(Call.getArg(0), Context);
  if (!Label || !Begins) {
    if (IsOfHeader)
      Report.warning(Call.getExprLoc(),
                     "this marker records nothing, since its arguments are not constant; use "
                     "prof_begin and prof_end from <prof/prof.h>");
    else if (Label && isa<IntegerLiteral>(asWritten(Call.getArg(1))) && isPreprocessedC(Context))
      Report.warning(Call.getExprLoc(),
                     "if this is a marker, it records nothing, since preprocessing has made a "
                     "number of its true or false; use those of <prof/markers.h>");
    return std::nullopt;
  }
  if (Call.getType()->isRecordType() || Callee->isConstexpr()) {
    Report.warning(Call.getExprLoc(),
                   "this call is not a marker, since its function is constexpr or returns an "
                   "object; use those of <prof/markers.h>");
    return std::nullopt;
  }

  Marker Result{&Call, siteAt(Context, Call.getBeginLoc())};
  Result.Where.Label = Label->split('\0').first.str();
  Result.Where.Flags = *Begins ? 0 : PROF_ABI_SITE_MARKER_END;
  return Result;
}

} // namespace profrewrite
