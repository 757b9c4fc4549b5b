#include "rewrite/Bodies.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Lex/Lexer.h"

#include "rewrite/rewrite.h"
#include "select/Functions.h"
#include "select/Labels.h"

using namespace clang;

namespace profrewrite {

// A lambda or a local class is on the device if the function around it is.
bool runsOnlyOnDevice(const DeclContext *Scope) {
  for (; Scope; Scope = Scope->getParent())
    if (const auto *Function = dyn_cast<FunctionDecl>(Scope))
      if (Function->hasAttr<CUDAGlobalAttr>() ||
          (Function->hasAttr<CUDADeviceAttr>() && !Function->hasAttr<CUDAHostAttr>()))
        return true;
  return false;
}

const CompoundStmt &blockOf(const FunctionDecl &Function) {
  // The first child of a function-try-block or a coroutine is the block that was written.
  const Stmt *Body = Function.getBody();
  while (!isa<CompoundStmt>(Body)) Body = *Body->child_begin();
  return *cast<CompoundStmt>(Body);
}

SourceLocation lastTokenOfOpening(const CompoundStmt &Block) {
  SourceLocation Last = Block.getLBracLoc();
  for (const Stmt *Next : Block.body()) {
    const auto *Declarations = dyn_cast<DeclStmt>(Next);
    if (!Declarations || !isa<LabelDecl>(*Declarations->decl_begin())) break;
    Last = Declarations->getEndLoc();
  }
  return Last;
}

// After these, the end of main's block is not the end of the program.
static bool leavesMainEarly(const FunctionDecl &Callee) {
  return Callee.isMain() || (Callee.getIdentifier() && (Callee.getName() == "pthread_exit" ||
                                                        Callee.getName() == "thrd_exit"));
}

void Bodies::addStatement(const Stmt &Statement, const FunctionDecl &Enclosing) {
  if (&Statement == Enclosing.getBody()) {
    if (Enclosing.isMain()) Main = &Enclosing;
    if (!Enclosing.isDefaulted() && !Enclosing.isImplicit())
      ByBrace[Source.Text.spellingOf(blockOf(Enclosing).getLBracLoc())][&Enclosing];
  } else if (const auto *Attributed = dyn_cast<AttributedStmt>(&Statement)) {
    if (hasSpecificAttr<MustTailAttr>(Attributed->getAttrs())) WithTailCalls.insert(&Enclosing);
  } else if (isa<IndirectGotoStmt>(Statement)) {
    NotInlinable.insert(&Enclosing);
  } else if (const auto *Name = dyn_cast<DeclRefExpr>(&Statement)) {
    if (Name->getDecl()->hasAttr<CUDAGlobalAttr>())
      UsedKernels.insert(Name->getDecl()->getCanonicalDecl());
  } else if (const auto *Call = dyn_cast<CallExpr>(&Statement); Call && Call->getDirectCallee()) {
    const FunctionDecl &Callee = *Call->getDirectCallee();
    MayLeaveMainEarly |= leavesMainEarly(Callee);
    if (Callee.getCanonicalDecl() == Enclosing.getCanonicalDecl() ||
        Callee.hasAttr<ReturnsTwiceAttr>())
      NotInlinable.insert(&Enclosing);
    if (const auto *Kernel = dyn_cast<CUDAKernelCallExpr>(Call)) addLaunch(*Kernel, Enclosing);
  }
}

const char *Bodies::obstacleIn(const FunctionDecl &Function, bool IsRange) const {
  if (Function.isDefaulted() || Function.isImplicit())
    return "a defaulted function has no text to rewrite; give it a body";
  if (isa<CoroutineBodyStmt>(Function.getBody()))
    return IsRange ? "a rewrite cannot see where a coroutine is suspended"
                   : "a rewrite cannot see a call of a coroutine, only the start of its body";
  if (IsRange && WithTailCalls.count(&Function))
    return "a rewrite cannot end a range before a musttail call";
  if (Function.isConstexpr() && !Source.Language.CPlusPlus14)
    return "before C++14, a constexpr function has no room for a range";
  // A lambda is constexpr whenever it can be, and is seldom used so.
  if (IsRange && Function.isConstexpr() && !isLambdaCallOperator(&Function) &&
      !Source.History.definitionsOf(REWRITE_BEFORE_GCC_10).empty())
    return "before gcc 10, a constexpr function cannot end a range";
  const CompoundStmt &Block = blockOf(Function);
  if (!Source.isWrittenInPlace(lastTokenOfOpening(Block))) return "its body is inside a macro";
  return Source.obstacleAt(Block.getLBracLoc());
}

void Bodies::addSite(const FunctionDecl &Function, const Site &Where) {
  if (Function.hasAttr<CUDAGlobalAttr>()) {
    Kernels[&Function] = Where;
  } else if (const char *Obstacle = obstacleIn(Function, Where.IsRange)) {
    Source.Report.warning(Function.getLocation(),
                          "'" + Where.Label + "' is not profiled: " + Obstacle);
    return;
  } else {
    ByBrace[Source.Text.spellingOf(blockOf(Function).getLBracLoc())][&Function] = Where;
    dropPurity(Function);
  }
  if (Source.Args.Verbose)
    Source.Report.remark(Function.getLocation(),
                         "function '" + Where.Label + "' is " + Where.role());
}

void Bodies::dropPurity(const FunctionDecl &Function) {
  for (const FunctionDecl *Declaration : Function.redecls())
    for (const Attr *Attribute : Declaration->attrs())
      if (isa<ConstAttr, PureAttr>(Attribute) && !Attribute->isImplicit())
        Source.Text.blankOut(Attribute->getRange().getBegin(), Attribute->getRange().getEnd());
}

void Bodies::keepInlined(const FunctionDecl &Function) {
  if ((Source.Language.CPlusPlus && !Function.hasAttr<GNUInlineAttr>()) ||
      Function.getASTContext().GetGVALinkageForFunction(&Function) != GVA_AvailableExternally)
    return;
  if (!Function.isVariadic() && !Function.hasAttr<NoInlineAttr>() && !NotInlinable.count(&Function))
    Source.Text.insertBefore(Source.Sources.getFileLoc(Function.getBeginLoc()),
                             "PROF_REWRITTEN_KEEP_INLINED");
}

void Bodies::writeBody(const FunctionDecl &Function, const std::string &Code) {
  const auto *Try = dyn_cast<CXXTryStmt>(Function.getBody());
  // A block around it puts the handlers into the range, but would change a constructor's meaning.
  if (Try && !isa<CXXConstructorDecl, CXXDestructorDecl>(Function) &&
      Try->getBeginLoc().isFileID() && Try->getEndLoc().isFileID()) {
    Source.Text.insertBefore(Try->getBeginLoc(), "{ " + Code + " ");
    Source.Text.insertAfter(Try->getEndLoc(), " }");
  } else {
    Source.Text.insertAfter(lastTokenOfOpening(blockOf(Function)), " " + Code);
  }
}

void Bodies::addLaunch(const CUDAKernelCallExpr &Call, const FunctionDecl &Enclosing) {
  const FunctionDecl &Kernel = *Call.getDirectCallee();
  Launch &Found = Launches[Source.Text.spellingOf(Source.Sources.getFileLoc(Call.getRParenLoc()))];
  Found.Call = &Call;
  if (Kernel.getPrimaryTemplate())
    Found.Template = withoutTemplateArguments(labelOf(Kernel), Kernel) + "<...>";
  Found.Launchers[&Enclosing] =
      selectFunction(*Kernel.getMostRecentDecl(), Source.Args, Source.Report);
}

static const Site *anySite(const Instances &All) {
  for (const auto &[Instance, Where] : All)
    if (Where) return &*Where;
  return nullptr;
}

static Instances onlyWith(bool Site::*Role, Instances All) {
  for (auto &[Instance, Where] : All)
    if (Where && !(*Where.*Role)) Where.reset();
  return All;
}

std::string Bodies::codeFor(const Instances &All, SourceLocation Where, const std::string &Kernel) {
  std::string Code;
  if (Instances Counts = onlyWith(&Site::IsCounted, All); const Site *First = anySite(Counts)) {
    const FunctionDecl *Only = All.size() == 1 && Kernel.empty() ? All.begin()->first : nullptr;
    Code = Counted.add(labellingOf(Counts, Kernel, Where, Source.Report), *First, Only);
  }
  if (Instances Ranges = onlyWith(&Site::IsRange, All); anySite(Ranges))
    Code += (Code.empty() ? "" : " ") + rangeFor(Ranges, Kernel, Where, Source.Report);
  return Code;
}

bool Bodies::writeLaunch(const Launch &Found) {
  const Site *Range = anySite(Found.Launchers);
  if (!Range) return false;
  SourceLocation First = Found.Call->getBeginLoc(), Last = Found.Call->getRParenLoc();
  const char *Obstacle = "it is inside a macro";
  if (Source.isWrittenInPlace(First) && Source.isWrittenInPlace(Last))
    Obstacle = Source.obstacleAt(Last);
  if (Obstacle) {
    Source.Report.warning(First,
                          "this launch of '" + Range->Label + "' is not profiled: " + Obstacle);
    return false;
  }
  std::string Kernel = Found.Template.empty() ? Range->Label : Found.Template;
  Source.Text.insertBefore(First, "PROF_REWRITTEN_LAUNCH(" +
                                      codeFor(Found.Launchers, First, Kernel) + " ");
  Source.Text.insertAfter(Last, ")");
  return true;
}

// Another file knows that a kernel is a range only from its declaration there.
void Bodies::warnOfLaunchesElsewhere(const FunctionDecl &Kernel, const Site &Where) {
  const FunctionDecl &First = *Kernel.getFirstDecl();
  const SourceManager &Sources = Source.Sources;
  bool MayBeLaunchedElsewhere =
      Sources.isInMainFile(Kernel.getLocation()) && Kernel.isExternallyVisible() &&
      (!UsedKernels.count(&First) || !Sources.isInMainFile(First.getLocation()));
  if (MayBeLaunchedElsewhere &&
      (&First == &Kernel || !selectFunction(First, Source.Args, Source.Report)))
    Source.Report.warning(Kernel.getLocation(),
                          "launches of '" + Where.Label +
                              "' from other files are profiled only if its declaration there is "
                              "selected too");
}

bool Bodies::write() {
  bool HasRanges = false;
  for (const auto &[Brace, All] : ByBrace) {
    if (!anySite(All)) continue;
    const FunctionDecl &Function = *All.begin()->first;
    writeBody(Function, codeFor(All, Function.getLocation(), /*Kernel=*/""));
    keepInlined(Function);
    HasRanges = true;
  }
  for (const auto &[Parenthesis, Found] : Launches) HasRanges |= writeLaunch(Found);
  for (const auto &[Kernel, Where] : Kernels) warnOfLaunchesElsewhere(*Kernel, Where);
  return HasRanges;
}

// Changes at one place go in alphabetical order, which puts this before a range or a count.
void Bodies::writeExitOfMain() {
  if (Main && !MayLeaveMainEarly && isa<CompoundStmt>(Main->getBody()) &&
      !obstacleIn(*Main, /*IsRange=*/true))
    writeBody(*Main, "PROF_REWRITTEN_MAIN");
}

} // namespace profrewrite
