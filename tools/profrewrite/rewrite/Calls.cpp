#include "rewrite/Calls.h"

#include "clang/AST/StmtCXX.h"
#include "clang/Lex/Lexer.h"

#include "Watched.h"
#include "rewrite/Bodies.h"
#include "select/Headers.h"

using namespace clang;

namespace profrewrite {
namespace {

bool isNameOfFunction(const Expr &Argument) {
  const Expr *Inner = Argument.IgnoreParenImpCasts();
  const auto *Reference = dyn_cast<DeclRefExpr>(Inner);
  return Reference && isa<FunctionDecl>(Reference->getDecl()) &&
         !Reference->hasExplicitTemplateArgs() && !Reference->hadMultipleCandidates();
}

const CallExpr *asCallByName(const Stmt &Statement) {
  const auto *Call = dyn_cast<CallExpr>(&Statement);
  return Call && Call->getDirectCallee() && Call->getDirectCallee()->getIdentifier() ? Call
                                                                                     : nullptr;
}

CallShape shapeOf(const CallExpr &Call) {
  const FunctionDecl &Callee = *Call.getDirectCallee();
  QualType Type = Callee.getReturnType();
  CallResult Result = Callee.isNoReturn()                   ? CallResult::NeverReturns
                      : Type->isIntegralOrEnumerationType() ? CallResult::Integer
                      : Type->isPointerType()               ? CallResult::Pointer
                                                            : CallResult::Other;
  return {Call.getNumArgs(),
          !Callee.param_empty() && Callee.getParamDecl(0)->getType()->isPointerType(), Result};
}

const WatchedCall *watchedCallOf(const CallExpr &Call) {
  const FunctionDecl &Callee = *Call.getDirectCallee();
  const WatchedCall *Watched = Callee.isExternC() ? findWatchedCall(Callee.getName()) : nullptr;
  if (!Watched || !Watched->accepts(shapeOf(Call))) return nullptr;
  // A function that is not known here is left to the runtime.
  if (Watched->Kind == WatchedKind::HostFunction && !isNameOfFunction(*Call.getArg(1)))
    return nullptr;
  return Watched;
}

} // namespace

// Goes out through the macros that the name came from, to the first place in the program's own
// text that reads as a call: setjmp, for one, is a macro of libc's.
std::optional<Calls::WrittenCall>
Calls::findText(const CallExpr &Call, llvm::function_ref<bool(StringRef)> IsName) const {
  const SourceManager &Sources = Source.Sources;
  const auto *Callee = dyn_cast<DeclRefExpr>(Call.getCallee()->IgnoreImpCasts());
  if (!Callee) return std::nullopt;
  for (SourceLocation Name = Callee->getLocation();;) {
    SourceLocation Written = Sources.getSpellingLoc(Name);
    auto Next = Lexer::findNextToken(Written, Sources, Source.Language);
    if (Source.Text.spellingOf(Written).first && !isInSystemHeader(Sources, Written) &&
        IsName(Source.Text.textOf(Written)) && Next && Next->is(tok::l_paren)) {
      SourceLocation Start =
          Callee->hasQualifier() ? Sources.getSpellingLoc(Callee->getBeginLoc()) : Written;
      // The qualifier may come from a macro of its own.
      if (Sources.getFileID(Start) != Sources.getFileID(Written) || Written < Start ||
          StringRef(Sources.getCharacterData(Start),
                    Sources.getFileOffset(Written) - Sources.getFileOffset(Start))
                  .find_first_of("\n#(") != StringRef::npos)
        return std::nullopt;
      return WrittenCall{Start, Next->getLocation()};
    }
    if (Name.isFileID()) return std::nullopt;
    Name = Sources.getImmediateMacroCallerLoc(Name);
  }
}

std::optional<Calls::WrittenCall> Calls::findMarkerText(const CallExpr &Call) const {
  return findText(Call, [&](StringRef Name) { return Name == Call.getDirectCallee()->getName(); });
}

// gcc warns of a directive among a macro's arguments.
bool Calls::hasDirective(const WrittenCall &Written, const CallExpr &Call) const {
  auto From = Source.Sources.getDecomposedSpellingLoc(Written.Parenthesis),
       To = Source.Sources.getDecomposedSpellingLoc(Call.getRParenLoc());
  if (From.first != To.first) return false;
  StringRef Rest = Source.Sources.getBufferData(From.first).slice(From.second, To.second);
  while (!Rest.empty()) {
    auto [Line, Next] = Rest.split('\n');
    if (Line.rtrim().take_back() != "\\" && Next.ltrim().take_front() == "#") return true;
    Rest = Next;
  }
  return false;
}

void Calls::wrap(const WrittenCall &Call, StringRef Macro) {
  Source.Text.insertBefore(Call.Start, " PROF_REWRITTEN_" + Macro.str() + "(");
  Source.Text.replace(Call.Parenthesis, ", ");
}

void Calls::writeEvent(const CallExpr &Call, const FunctionDecl *Enclosing) {
  const WatchedCall *Watched = watchedCallOf(Call);
  // Outside a function, the other calls' macros would not compile.
  if (!Watched || !(Enclosing || Watched->isAboutSignals())) return;
  auto Written = findText(Call, [&](StringRef Name) { return findWatchedCall(Name) == Watched; });
  bool IsCuda = Watched->isCuda();
  if (Written && Source.Text.canChange(Written->Start) &&
      (IsCuda || !hasDirective(*Written, Call))) {
    wrap(*Written, Watched->Macro);
    HasCudaEvents |= IsCuda;
    HasSignalEvents |= Watched->isAboutSignals();
  } else if (IsCuda && !isInCudaToolkit(Source.Sources, Enclosing->getLocation())) {
    // The runtime notices the other events by itself, if later.
    Source.Report.warning(Call.getExprLoc(),
                          "this call cannot be rewritten, so a range may wait for the device when "
                          "CUDA forbids it; write the call out, or run with PROF_SYNC=none");
  }
}

void Calls::addStatement(const Stmt &Statement, const FunctionDecl &Enclosing) {
  if (const auto *Catch = dyn_cast<CXXCatchStmt>(&Statement))
    Handlers.push_back(cast<CompoundStmt>(Catch->getHandlerBlock()));
  const CallExpr *Call = asCallByName(Statement);
  if (!Call) return;
  if (!llvm::is_contained(Source.Args.Markers, Call->getDirectCallee()->getName()))
    return writeEvent(*Call, &Enclosing);
  EnclosingOfCandidate[Call] = &Enclosing;
  if (auto Written = findMarkerText(*Call))
    OtherCalls[Source.Text.spellingOf(Written->Parenthesis)].insert(Call);
}

void Calls::addInitializer(const Stmt &Statement) {
  if (const CallExpr *Call = asCallByName(Statement)) writeEvent(*Call, nullptr);
}

void Calls::addMarker(const Marker &Found) {
  Markers.push_back(Found);
  if (auto Written = findMarkerText(*Found.Call))
    OtherCalls[Source.Text.spellingOf(Written->Parenthesis)].erase(Found.Call);
}

const char *Calls::obstacleTo(const CallExpr &MarkerCall) const {
  if (!EnclosingOfCandidate.count(&MarkerCall)) return "it is in no function of the host's";
  auto Written = findMarkerText(MarkerCall);
  if (!Written) return "its name and its arguments are not written together";
  if (!OtherCalls.at(Source.Text.spellingOf(Written->Parenthesis)).empty())
    return "the same text also makes calls that are not markers";
  return Source.obstacleAt(Written->Parenthesis);
}

std::set<const FunctionDecl *> Calls::writeMarkers() {
  std::set<const FunctionDecl *> Holders;
  for (const Marker &Found : Markers) {
    SourceLocation Location = Found.Call->getBeginLoc();
    if (const char *Obstacle = obstacleTo(*Found.Call)) {
      Source.Report.warning(Location,
                            "the marker '" + Found.Where.Label + "' records nothing: " + Obstacle);
    } else if (auto Written = findMarkerText(*Found.Call)) {
      wrap(*Written, "MARKER");
      Holders.insert(EnclosingOfCandidate[Found.Call]);
      if (Source.Args.Verbose)
        Source.Report.remark(Location, Twine("marker ") + (Found.isEnd() ? "ends" : "begins") +
                                           " '" + Found.Where.Label + "'");
    }
  }
  return Holders;
}

// An exception may have passed through C functions, which have no cleanups.
void Calls::writeCatches() {
  for (const CompoundStmt *Block : Handlers) {
    SourceLocation Last = lastTokenOfOpening(*Block);
    if (Source.isWrittenInPlace(Last) && !Source.obstacleAt(Block->getLBracLoc()))
      Source.Text.insertAfter(Last, "PROF_REWRITTEN_CAUGHT");
  }
}

} // namespace profrewrite
