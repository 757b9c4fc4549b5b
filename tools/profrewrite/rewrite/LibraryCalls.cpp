#include "rewrite/LibraryCalls.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MD5.h"

#include "Watched.h"
#include "select/Functions.h"

using namespace clang;

namespace profrewrite {
namespace {

bool holdsAny(const Stmt &Root, llvm::function_ref<bool(const Stmt &)> IsWanted) {
  for (SmallVector<const Stmt *> Pending = {&Root}; !Pending.empty();) {
    const Stmt *Part = Pending.pop_back_val();
    if (Part && IsWanted(*Part)) return true;
    if (Part) llvm::append_range(Pending, Part->children());
  }
  return false;
}

template <class... Kinds> bool holds(const Stmt &Root) {
  return holdsAny(Root, [](const Stmt &Part) { return isa<Kinds...>(Part); });
}

bool mayTakeTime(const Expr &Code) {
  return holds<CallExpr, CXXNewExpr, CXXTemporaryObjectExpr, CXXFunctionalCastExpr, StmtExpr>(Code);
}

// One with a comma outside parentheses, where a macro would split an argument.
bool mayHaveBareComma(const Stmt &Part) {
  if (const auto *Name = dyn_cast<DeclRefExpr>(&Part))
    return Name->getNumTemplateArgs() > 1 ||
           (Name->hasQualifier() && isa<CXXRecordDecl>(Name->getDecl()->getDeclContext()));
  if (const auto *Member = dyn_cast<MemberExpr>(&Part)) return Member->getNumTemplateArgs() > 1;
  if (const auto *Cast = dyn_cast<CXXNamedCastExpr>(&Part))
    return StringRef(Cast->getTypeAsWritten().getAsString()).contains(',');
  return isa<InitListExpr, LambdaExpr, CXXNewExpr, CXXTemporaryObjectExpr, CXXFunctionalCastExpr>(
      Part);
}

// gcc cannot repeat a block for each element of a parameter pack.
bool isRepeatedForPack(const Expr &Code, const FunctionDecl &Enclosing) {
  const FunctionDecl *Pattern = Enclosing.getTemplateInstantiationPattern();
  auto IsCode = [&](const Stmt &Part) { return Part.getEndLoc() == Code.getEndLoc(); };
  return Pattern && Pattern->getBody() && holdsAny(*Pattern->getBody(), [&](const Stmt &Part) {
           return isa<PackExpansionExpr, CXXFoldExpr>(Part) && holdsAny(Part, IsCode);
         });
}

// gcc crashes on a block there.
bool isAwaited(const Expr &Code, const FunctionDecl *Enclosing) {
  const auto *Body = Enclosing ? dyn_cast<CoroutineBodyStmt>(Enclosing->getBody()) : nullptr;
  auto IsCode = [&](const Stmt &Part) { return &Part == &Code; };
  return Body && holdsAny(*Body, [&](const Stmt &Part) {
           return isa<CoroutineSuspendExpr>(Part) && holdsAny(Part, IsCode);
         });
}

// The uses of macros that a token has come through, in their bodies or as an argument.
std::set<FileID> macrosOf(SourceLocation Token, const SourceManager &Sources) {
  std::set<FileID> Macros;
  for (; Token.isMacroID(); Token = Sources.getImmediateMacroCallerLoc(Token))
    Macros.insert(Sources.getFileID(Sources.isMacroArgExpansion(Token)
                                        ? Sources.getImmediateExpansionRange(Token).getBegin()
                                        : Token));
  return Macros;
}

// Whether a macro would see the same arguments as the function. In f(XY(p)) it might see one of
// two.
bool hasPlainCommas(const CallExpr &Call, const SourceManager &Sources) {
  std::set<FileID> Outer = macrosOf(Call.getRParenLoc(), Sources);
  for (unsigned I = 1; I < Call.getNumArgs(); I++) {
    std::set<FileID> Earlier = macrosOf(Call.getArg(I - 1)->getEndLoc(), Sources);
    for (FileID Macro : macrosOf(Call.getArg(I)->getBeginLoc(), Sources))
      if (Earlier.count(Macro) && !Outer.count(Macro)) return false;
  }
  return !holdsAny(Call, mayHaveBareComma);
}

// A type that cannot be copied at all, such as std::atomic, counts as trivially copyable too.
bool isPlainData(QualType Type, const ASTContext &Context) {
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  return Type.isTriviallyCopyableType(Context) && (!Class || Class->canPassInRegisters());
}

// A reference cannot be bound to a packed field, and would need a static constant's definition.
bool isCopiedScalar(const Expr &Passed) {
  return Passed.isPRValue() && Passed.getType()->isScalarType() &&
         Passed.IgnoreUnlessSpelledInSource()->getType()->isScalarType();
}

} // namespace

// Its first and last tokens in the file, unless it begins or ends in the middle of a macro.
std::optional<SourceRange> LibraryCalls::textOf(const Expr &Code) const {
  SourceLocation First = Code.getBeginLoc(), Last = Code.getEndLoc();
  if (First.isInvalid() || Last.isInvalid() ||
      (First.isMacroID() &&
       !Lexer::isAtStartOfMacroExpansion(First, Source.Sources, Source.Language, &First)) ||
      (Last.isMacroID() &&
       !Lexer::isAtEndOfMacroExpansion(Last, Source.Sources, Source.Language, &Last)))
    return std::nullopt;
  return SourceRange(First, Last);
}

bool LibraryCalls::isWrittenOut(const CallExpr &Call) const {
  return Call.getRParenLoc().isFileID() && textOf(Call);
}

void LibraryCalls::add(const CallExpr &Call, const FunctionDecl *Enclosing,
                       const std::optional<Site> &Where) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  bool HasName = Callee && Callee->getIdentifier();
  // Such calls as an operator's or a conversion's may end at the same token as another.
  if (Call.getRParenLoc().isInvalid() || (!HasName && !isWrittenOut(Call)) ||
      (isa<CXXOperatorCallExpr, CXXMemberCallExpr>(Call) && !HasName))
    return;
  SourceLocation End = Source.Sources.getExpansionRange(Call.getRParenLoc()).getEnd();
  Groups[{Source.Text.spellingOf(End), isWrittenOut(Call) ? "" : Callee->getName()}].push_back(
      {&Call, Enclosing, Where});
}

// One text may call several instances of a template, as cudaMalloc(&pointer, size) does in another
// template. They have one site, so their label leaves out the template's arguments.
void LibraryCalls::shareLabel(Group &Calls) {
  if (!llvm::all_of(Calls, [](const Use &Each) { return Each.Where.has_value(); })) return;
  auto LabelOf = [](const Use &Each) { return Each.Where.value_or(Site()).Label; };
  if (llvm::all_of(Calls, [&](const Use &Each) { return LabelOf(Each) == LabelOf(Calls[0]); }))
    return;
  for (Use &Each : Calls)
    if (Each.Where)
      Each.Where->Label =
          withoutTemplateArguments(Each.Where->Label, *Each.Call->getDirectCallee());
}

const char *LibraryCalls::obstacleTo(const Use &Each, const Site &Where) const {
  const CallExpr &Call = *Each.Call;
  const SourceManager &Sources = Source.Sources;
  SourceLocation Place = Sources.getExpansionLoc(Call.getExprLoc());
  if (isAwaited(Call, Each.Enclosing))
    return "it is part of a co_await or a co_yield; keep its result in a variable";
  if (*Sources.getCharacterData(Call.getRParenLoc()) != ')')
    return "it is implicit, as in a range-based for";
  if (!Each.Where || Each.Where->Label != Where.Label)
    return "the same text also calls another function";
  const ASTContext &Context = Call.getDirectCallee()->getASTContext();
  if (!Each.Enclosing ||
      !Sources.isPointWithin(
          Place, Sources.getExpansionLoc(Each.Enclosing->getLocation()),
          Sources.getExpansionRange(Each.Enclosing->getBody()->getEndLoc()).getEnd()))
    return "it is outside any function";
  if (isRepeatedForPack(Call, *Each.Enclosing)) return "it is repeated for a parameter pack";
  QualType Result = Call.getType();
  if (!Call.isPRValue() || !(Result->isVoidType() || isPlainData(Result, Context)))
    return "it returns a reference or an object";
  // These would end with the block that the call is put in.
  if (!Result->isVoidType() && !Result->isArithmeticType() && !Result->isEnumeralType() &&
      holds<MaterializeTemporaryExpr, CompoundLiteralExpr>(Call))
    return "its result may point into a temporary; keep that in a variable";
  if (holds<CoroutineSuspendExpr>(Call)) return "an argument may suspend the coroutine";
  if (mayTakeTime(*Call.getCallee()))
    return "its object comes from another call; keep that in a variable";
  if (isWrittenOut(Call)) return Source.obstacleAt(Place);
  const auto *Name = dyn_cast<DeclRefExpr>(Call.getCallee()->IgnoreImpCasts());
  if (!Name || Name->hasQualifier() || Name->hasExplicitTemplateArgs() ||
      !Source.History.definitionsOf(Call.getDirectCallee()->getName()).empty())
    return "it is in a macro, and its name is qualified or is a macro's too; write the call out";
  // Calls.cpp passes these functions to others, so their names would not expand.
  const WatchedCall *Watched = findWatchedCall(Call.getDirectCallee()->getName());
  if (Watched && Watched->isAboutSignals())
    return "it is in a macro, and sets a signal's action; write the call out";
  return Source.obstacleAt(Place);
}

// Whether the argument means the same when it has gone through a variable or a reference.
bool LibraryCalls::canMark(const CallExpr &Call, unsigned Argument) const {
  if (Argument >= Call.getNumArgs()) return false;
  const Expr &Passed = *Call.getArg(Argument), &Written = *Passed.IgnoreUnlessSpelledInSource();
  ASTContext &Context = Call.getDirectCallee()->getASTContext();
  if (Passed.isDefaultArgument() || Written.refersToBitField() ||
      (!Passed.getType()->isArithmeticType() &&
       Written.isNullPointerConstant(Context, Expr::NPC_NeverValueDependent)) ||
      (Passed.isPRValue() && !isPlainData(Passed.getType(), Context)) ||
      holds<CompoundLiteralExpr, InitListExpr>(Passed))
    return false;
  if (!isWrittenOut(Call)) return hasPlainCommas(Call, Source.Sources);
  std::optional<SourceRange> Text = textOf(Passed);
  if (!Text || Source.Text.textOf(Text->getBegin()) == "{") return false;
  auto Next = Lexer::findNextToken(Text->getEnd(), Source.Sources, Source.Language);
  return Next && !Next->is(tok::ellipsis);
}

LibraryCalls::Marks LibraryCalls::argumentsToMark(const Group &Calls) const {
  Marks Marked;
  for (unsigned I = 0; I < Calls.front().Call->getNumArgs(); I++)
    if (llvm::all_of(Calls, [&](const Use &Each) { return I < Each.Call->getNumArgs(); }) &&
        llvm::any_of(Calls, [&](const Use &Each) { return mayTakeTime(*Each.Call->getArg(I)); }) &&
        llvm::all_of(Calls, [&](const Use &Each) { return canMark(*Each.Call, I); }))
      Marked[I] = llvm::all_of(
                      Calls, [&](const Use &Each) { return isCopiedScalar(*Each.Call->getArg(I)); })
                      ? "PROF_REWRITTEN_ARGUMENT_COPY"
                      : "PROF_REWRITTEN_ARGUMENT";
  return Marked;
}

// Texts at one place go in alphabetical order, and the macros are named so that this nests them.
void LibraryCalls::writeInPlace(const CallExpr &Call, const std::string &Opening,
                                const Marks &Marked) {
  auto Surround = [&](const Expr &Code, const std::string &Before, const std::string &After) {
    if (std::optional<SourceRange> Text = textOf(Code)) {
      Source.Text.insertBefore(Text->getBegin(), Before);
      Source.Text.insertAfter(Text->getEnd(), After);
    }
  };
  Surround(Call, Opening, "PROF_REWRITTEN_CALLED");
  for (const auto &[I, Mark] : Marked) Surround(*Call.getArg(I), Mark, "PROF_REWRITTEN_EVALUATED");
}

void LibraryCalls::writeAsMacro(const Group &Calls, const std::string &Opening,
                                const Marks &Marked) {
  const CallExpr &Call = *Calls.front().Call;
  unsigned NamedCount = Marked.empty() ? 0 : Marked.rbegin()->first + 1;
  // C89 has no macros with dots, and later standards want an argument for them.
  bool IsC89 = !Source.Language.C99 && !Source.Language.CPlusPlus;
  bool HasRest = !(IsC89 || (NamedCount && NamedCount == Call.getNumArgs())) ||
                 llvm::any_of(Calls,
                              [&](const Use &Each) {
                                return Each.Call->getNumArgs() != Call.getNumArgs() ||
                                       !hasPlainCommas(*Each.Call, Source.Sources);
                              }) ||
                 Call.getDirectCallee()->isVariadic();
  if (!HasRest) NamedCount = Call.getNumArgs();
  SmallVector<std::string> Parameters, Arguments;
  for (unsigned I = 0; I < NamedCount; I++) {
    Parameters.push_back("prof_" + std::to_string(I));
    Arguments.push_back(Marked.count(I)
                            ? Marked.at(I) + " " + Parameters.back() + " PROF_REWRITTEN_EVALUATED"
                            : Parameters.back());
  }
  if (HasRest) {
    Parameters.push_back("...");
    Arguments.push_back(NamedCount ? "##__VA_ARGS__" : "__VA_ARGS__");
  }
  std::string Name = Call.getDirectCallee()->getName().str();
  SourceRange Text = Source.Sources.getExpansionRange(Call.getSourceRange()).getAsRange();
  auto BackTo = [&](SourceLocation Token) {
    return "\n#line " + std::to_string(Source.Sources.getPresumedLineNumber(Token)) + "\n";
  };
  Source.Text.insertBefore(Text.getBegin(),
                           "\n#define " + Name + "(" + llvm::join(Parameters, ", ") + ") " +
                               Opening + " " + Name + "(" + llvm::join(Arguments, ", ") +
                               ") PROF_REWRITTEN_CALLED" + BackTo(Text.getBegin()));
  Source.Text.insertAfter(Text.getEnd(), "\n#undef " + Name + BackTo(Text.getEnd()));
}

bool LibraryCalls::write() {
  bool HasWritten = false;
  for (auto &[Key, Calls] : Groups) {
    shareLabel(Calls);
    auto First = llvm::find_if(Calls, [](const Use &Each) { return Each.Where.has_value(); });
    if (First == Calls.end()) continue;
    const Site Where = First->Where.value_or(Site());
    const CallExpr &Call = *First->Call;
    const char *Obstacle = nullptr;
    for (const Use &Each : Calls)
      if (!Obstacle) Obstacle = obstacleTo(Each, Where);
    if (Obstacle) {
      Source.Report.warning(Call.getExprLoc(),
                            "this call of '" + Where.Label + "' is not profiled: " + Obstacle);
      continue;
    }
    Marks Marked = argumentsToMark(Calls);
    std::string Label = asStringLiteral(Where.Label);
    std::string Opening = "PROF_REWRITTEN_AROUND_CALL(" + Label + ", 0x" +
                          llvm::utohexstr(llvm::MD5Hash("call of " + Label)) + ", " +
                          std::to_string(Marked.size()) + ")";
    if (isWrittenOut(Call))
      writeInPlace(Call, Opening, Marked);
    else
      writeAsMacro(Calls, Opening, Marked);
    HasWritten = true;
    if (Source.Args.Verbose)
      Source.Report.remark(Call.getExprLoc(), "call of '" + Where.Label + "' is a range");
  }
  return HasWritten;
}

} // namespace profrewrite
