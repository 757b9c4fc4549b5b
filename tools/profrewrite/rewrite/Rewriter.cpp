#include "rewrite/Rewriter.h"

#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/Preprocessor.h"

#include "prof/abi.h"
#include "rewrite/Bodies.h"
#include "rewrite/Calls.h"
#include "rewrite/LibraryCalls.h"
#include "rewrite/Output.h"
#include "rewrite/RawText.h"
#include "rewrite/Unseen.h"
#include "select/Finder.h"

using namespace clang;

namespace profrewrite {
namespace {

const Preprocessing &watch(Preprocessor &Macros, const Edits &Text) {
  auto History = std::make_unique<Preprocessing>(Macros.getSourceManager(), Text);
  const Preprocessing *Kept = History.get();
  Macros.addPPCallbacks(std::move(History));
  return *Kept;
}

class Rewriter : public Finder {
public:
  Rewriter(const rewrite_request &Request, const Arguments &Given, CompilerInstance &Compiler,
           Reading &Result)
      : Finder(Given, Compiler.getDiagnostics()), Request(Request), Compiler(Compiler),
        Result(Result),
        Text(Compiler.getSourceManager(), Compiler.getLangOpts(), !Request.overlay_folder),
        Source{Args,
               Compiler.getSourceManager(),
               Compiler.getLangOpts(),
               watch(Compiler.getPreprocessor(), Text),
               Text,
               Report} {}

private:
  void foundFunction(FunctionDecl &Function, const Site &Where) override {
    if (!runsOnlyOnDevice(Function.getParent())) Functions.addSite(Function, Where);
  }

  void foundPrototype(FunctionDecl &Function) override { Functions.dropPurity(Function); }
  void foundMarker(const Marker &Found) override { Events.addMarker(Found); }

  void foundCall(CallExpr &Call, FunctionDecl *Enclosing,
                 const std::optional<Site> &Where) override {
    if (!runsOnlyOnDevice(Enclosing)) IntoLibraries.add(Call, Enclosing, Where);
  }

  void foundStatement(Stmt &Statement, FunctionDecl *Enclosing) override {
    if (!Enclosing) return Events.addInitializer(Statement);
    Rest.addStatement(Statement, *Enclosing);
    if (Source.Language.CUDA && runsOnlyOnDevice(Enclosing)) return;
    Functions.addStatement(Statement, *Enclosing);
    Events.addStatement(Statement, *Enclosing);
  }

  /// Returns whether there is any.
  bool writeSites() {
    std::set<const FunctionDecl *> WithMarkers = Events.writeMarkers();
    for (const FunctionDecl *Function : WithMarkers) {
      Functions.dropPurity(*Function);
      Functions.keepInlined(*Function);
    }
    bool HasCalls = IntoLibraries.write();
    if (!Functions.write() && WithMarkers.empty() && !HasCalls) return false;
    Functions.writeExitOfMain();
    Events.writeCatches();
    return true;
  }

  std::string constructor() const {
    std::string Flags = std::to_string(Args.DefaultOff ? PROF_ABI_DEFAULT_OFF : 0);
    if (Args.ExplicitLink) return "PROF_REWRITTEN_START_EXPLICIT(" + Flags + ")";
    return "PROF_REWRITTEN_START(" + asStringLiteral(Request.runtime) + ", " + Flags + ")";
  }

  /// It only joins a runtime that is there.
  std::string passiveConstructor() const {
    return Args.ExplicitLink ? "PROF_REWRITTEN_JOIN_EXPLICIT" : "PROF_REWRITTEN_START(\"\", 0)";
  }

  void HandleTranslationUnit(ASTContext &) override {
    std::string Patterns = Args.outcomeOfPatterns();
    bool HasSites = writeSites();
    Kernels.warn(Args, Report, /*HasRangesInStubs=*/false);
    if (!Compiler.getDiagnostics().getIgnoreAllWarnings()) Rest.search(*Context);
    bool NeedsRuntime = HasSites || Events.hasCudaEvents() || Args.DefaultOff ||
                        (!Patterns.empty() && !Args.ExplicitLink);
    std::string Ending = NeedsRuntime ? Functions.ending() + constructor() : "";
    if (!NeedsRuntime && (Events.hasSignalEvents() || !Patterns.empty()))
      Ending = passiveConstructor();
    if (!Patterns.empty()) Ending += " PROF_REWRITTEN_PATTERNS(" + asStringLiteral(Patterns) + ")";
    for (FileID File : Source.History.files()) removeAnnotations(Source, File);

    if (!Request.overlay_folder) {
      if (!Compiler.getDiagnostics().hasErrorOccurred())
        printSource(Source, Request.source, Ending);
    } else if (llvm::Error Failure =
                   writeOverlay(Source, Request.overlay_folder, Ending, HasSites, Rest.Hidden)) {
      Report.error({}, "cannot write " + llvm::toString(std::move(Failure)));
    }
    Result = {/*IsFinished=*/true, Rest.HasMissed};
  }

  const rewrite_request &Request;
  CompilerInstance &Compiler;
  Reading &Result;
  Edits Text;
  const Unit Source;
  Bodies Functions{Source};
  Calls Events{Source};
  LibraryCalls IntoLibraries{Source};
  Unseen Rest{Source};
};

} // namespace

std::unique_ptr<ASTConsumer> createRewriter(const rewrite_request &Request, const Arguments &Args,
                                            CompilerInstance &Compiler, Reading &Result) {
  return std::make_unique<Rewriter>(Request, Args, Compiler, Result);
}

} // namespace profrewrite
