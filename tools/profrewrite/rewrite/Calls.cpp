#include "rewrite/Calls.h"

#include <fnmatch.h>

#include "clang/AST/StmtCXX.h"
#include "clang/Lex/Lexer.h"

#include "rewrite/Bodies.h"
#include "select/Headers.h"

using namespace clang;

namespace profrewrite {
namespace {

struct WatchedCall {
  const char *Names;  ///< An extended pattern of the shell's
  unsigned Arguments; ///< The fewest
  llvm::StringLiteral Macro;
};

// CUDA's names end with a star, so that versions and _ptsz forms match too.
constexpr WatchedCall WatchedCalls[] = {
    {"?(_)?(_)?(sig)setjmp", 1, "SETJMP"},
    {"?(_|sig)longjmp", 2, "LONGJMP"},
    {"?(quick_)exit", 1, "EXIT"},
    {"?(v)err?(x)", 2, "ERR"},
    {"dup[23]", 2, "DUP"},
    {"freopen?(64)", 3, "FREOPEN"},
    {"cu?(da)StreamBeginCapture*", 2, "CAPTURE"},
    {"cu?(da)Stream@(EndCapture|Destroy)*", 1, "END_CAPTURE"},
    {"cu?(da)@(LaunchHostFunc|StreamAddCallback)*", 3, "HOST_FUNCTION"},
};

const WatchedCall *watchedByName(StringRef Name) {
  for (const WatchedCall &Kind : WatchedCalls)
    if (fnmatch(Kind.Names, Name.str().c_str(), FNM_EXTMATCH) == 0) return &Kind;
  return nullptr;
}

bool isNameOfFunction(const Expr &Argument) {
  const Expr *Inner = Argument.IgnoreParenImpCasts();
  const auto *Reference = dyn_cast<DeclRefExpr>(Inner);
  return Reference && isa<FunctionDecl>(Reference->getDecl()) &&
         !Reference->hasExplicitTemplateArgs() && !Reference->hadMultipleCandidates();
}

// A program may have a function of its own under one of these names.
const WatchedCall *watchedKindOf(const CallExpr &Call) {
  const FunctionDecl &Callee = *Call.getDirectCallee();
  const WatchedCall *Kind = Callee.isExternC() ? watchedByName(Callee.getName()) : nullptr;
  if (!Kind || Call.getNumArgs() < Kind->Arguments) return nullptr;
  if (Kind->Macro == "EXIT" || Kind->Macro == "ERR") return Callee.isNoReturn() ? Kind : nullptr;
  // A function that is not known here is left to the runtime.
  if (Kind->Macro == "HOST_FUNCTION" && !isNameOfFunction(*Call.getArg(1))) return nullptr;
  return Kind;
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

void Calls::writeEvent(const CallExpr &Call, const FunctionDecl &Enclosing) {
  const WatchedCall *Kind = watchedKindOf(Call);
  if (!Kind) return;
  auto Written = findText(Call, [&](StringRef Name) { return watchedByName(Name) == Kind; });
  bool IsCuda = Call.getDirectCallee()->getName().take_front(2) == "cu";
  if (Written && Source.Text.canChange(Written->Start) &&
      (IsCuda || !hasDirective(*Written, Call))) {
    wrap(*Written, Kind->Macro);
    HasCudaEvents |= IsCuda;
  } else if (IsCuda && !isInCudaToolkit(Source.Sources, Enclosing.getLocation())) {
    // The runtime notices the other events by itself, if later.
    Source.Report.warning(Call.getExprLoc(),
                          "this call cannot be rewritten, so a range may wait for the device when "
                          "CUDA forbids it; write the call out, or run with PROF_SYNC=none");
  }
}

void Calls::addStatement(const Stmt &Statement, const FunctionDecl &Enclosing) {
  if (const auto *Catch = dyn_cast<CXXCatchStmt>(&Statement))
    Handlers.push_back(cast<CompoundStmt>(Catch->getHandlerBlock()));
  const auto *Call = dyn_cast<CallExpr>(&Statement);
  if (!Call || !Call->getDirectCallee() || !Call->getDirectCallee()->getIdentifier()) return;
  if (!llvm::is_contained(Source.Args.Markers, Call->getDirectCallee()->getName()))
    return writeEvent(*Call, Enclosing);
  EnclosingOfCandidate[Call] = &Enclosing;
  if (auto Written = findMarkerText(*Call))
    OtherCalls[Source.Text.spellingOf(Written->Parenthesis)].insert(Call);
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
