// Walks the paths of the control-flow graph once for each begin. A path remembers the outcome of
// each condition that the function tests twice, so that `if (on) begin ... if (on) end` is
// balanced.
#include "select/Balance.h"

#include <map>
#include <set>

#include "clang/AST/ASTContext.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Analysis/CFG.h"

#include "select/Conditions.h"

using namespace clang;

namespace profrewrite {
namespace {

// Past this the walk gives up, and so may miss a warning but never gives a false one.
constexpr size_t MostStatesToVisit = 50000;

struct PathState {
  const CFGBlock *Block;
  bool IsOpen;
  Conditions::Facts Facts;

  bool operator<(const PathState &Other) const {
    return std::tie(Block, IsOpen, Facts) < std::tie(Other.Block, Other.IsOpen, Other.Facts);
  }
};

class PathWalk {
public:
  PathWalk(const CFG &Graph, const Conditions &Tests, const Marker &Begin, ArrayRef<Marker> Markers)
      : Graph(Graph), Tests(Tests), Begin(Begin) {
    for (const Marker &Other : Markers)
      if (Other.isEnd() && Other.Where.Label == Begin.Where.Label) Ends.insert(Other.Call);
    if (!Ends.empty()) queue({&Graph.getEntry(), false, {}});
    while (!Pending.empty() && Seen.size() < MostStatesToVisit) {
      PathState State = std::move(Pending.back());
      Pending.pop_back();
      visit(std::move(State));
    }
  }

  // A begin that reaches no end here is meant to be ended elsewhere, as in a function that
  // toggles a range or pauses it.
  bool ReachesEnd = false;
  std::set<const CFGBlock *> OpenExits;

private:
  void queue(PathState State) {
    if (Seen.insert(State).second) Pending.push_back(std::move(State));
  }

  void visit(PathState State) {
    const CFGBlock &Block = *State.Block;
    bool EndsInMarker = false;
    for (const CFGElement &Element : Block) {
      auto Statement = Element.getAs<CFGStmt>();
      if (!Statement) continue;
      EndsInMarker = Statement->getStmt() == Begin.Call;
      Tests.apply(*Statement->getStmt(), State.Facts);
      if (Statement->getStmt() == Begin.Call) State.IsOpen = true;
      if (Ends.count(Statement->getStmt())) ReachesEnd |= std::exchange(State.IsOpen, false);
    }
    if (Block.hasNoReturnElement()) return;

    unsigned Branch = 0;
    for (const CFGBlock *Next : Block.succs()) {
      // Any call may throw. That matters only where this function catches it.
      bool IsThrown = Branch == 1 && !Block.getTerminatorStmt();
      if (IsThrown && (Next == &Graph.getExit() || EndsInMarker)) break;
      PathState Taken{Next, State.IsOpen, State.Facts};
      if (!Tests.assume(Block, Branch++, Taken.Facts) || !Next) continue;
      if (Next != &Graph.getExit())
        queue(std::move(Taken));
      else if (State.IsOpen && !isa_and_nonnull<CXXTryStmt>(Block.getTerminatorStmt()))
        OpenExits.insert(&Block);
    }
  }

  const CFG &Graph;
  const Conditions &Tests;
  const Marker &Begin;
  std::set<const Stmt *> Ends;
  std::set<PathState> Seen;
  std::vector<PathState> Pending;
};

SourceLocation placeOfExit(const CFGBlock &Block, const FunctionDecl &Function) {
  for (const CFGElement &Element : llvm::reverse(Block))
    if (auto Statement = Element.getAs<CFGStmt>())
      if (isa<ReturnStmt, CoreturnStmt, CXXThrowExpr>(Statement->getStmt()))
        return Statement->getStmt()->getBeginLoc();
  return Function.getBody()->getEndLoc();
}

} // namespace

void checkBalance(const FunctionDecl &Function, ArrayRef<Marker> Markers, Reporter &Report) {
  if (Markers.size() < 2) return;
  Stmt *Body = Function.getBody();
  if (auto *Coroutine = dyn_cast<CoroutineBodyStmt>(Body)) Body = Coroutine->getBody();
  CFG::BuildOptions Options;
  Options.setAllAlwaysAdd();
  Options.AddEHEdges = true;
  std::unique_ptr<CFG> Graph = CFG::buildCFG(&Function, Body, &Function.getASTContext(), Options);
  if (!Graph) return;

  std::set<const Stmt *> Calls;
  for (const Marker &Each : Markers) Calls.insert(Each.Call);
  Conditions Tests(*Graph, *Body, Calls, Function.getASTContext());
  for (const Marker &Begin : Markers) {
    if (Begin.isEnd()) continue;
    PathWalk Walk(*Graph, Tests, Begin, Markers);
    if (!Walk.ReachesEnd || Walk.OpenExits.empty() ||
        !Report.warning(Begin.Call->getBeginLoc(),
                        "'" + Begin.Where.Label +
                            "' is not ended on every path; add the end, or "
                            "use PROF_SCOPE from <prof/prof.h>"))
      continue;
    std::set<SourceLocation> Exits;
    for (const CFGBlock *Block : Walk.OpenExits) Exits.insert(placeOfExit(*Block, Function));
    for (SourceLocation Exit : Exits)
      Report.note(Exit, "the function leaves here with '" + Begin.Where.Label + "' open");
  }
}

} // namespace profrewrite
