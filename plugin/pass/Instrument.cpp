#include "pass/Instrument.h"

#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/EscapeEnumerator.h"

#include "Compat.h"
#include "pass/Coroutines.h"
#include "pass/Counters.h"
#include "pass/Events.h"
#include "pass/LibraryCalls.h"
#include "pass/Runtime.h"
#include "pass/Stub.h"
#include "pass/Tags.h"

using namespace llvm;

namespace profrewrite {

// Calls that came before the definition still carry the const or pure of a prototype.
static void dropPurity(Function &F) {
  compat::dropPurity<Attribute>(F);
  for (User *Use : F.users())
    if (auto *Call = dyn_cast<CallBase>(Use); Call && Call->getCalledOperand() == &F)
      compat::dropPurity<Attribute>(*Call);
}

// LLVM would give a function with no handlers C's personality, which stops it from being inlined
// into C++ functions that have some.
static void borrowPersonality(Function &F, Constant *Personality) {
  if (Personality && !F.hasPersonalityFn() && !F.doesNotThrow()) F.setPersonalityFn(Personality);
}

static Constant *anyPersonality(Module &M) {
  for (Function &F : M)
    if (F.hasPersonalityFn()) return F.getPersonalityFn();
  return nullptr;
}

static void wrapFunction(Function &F, const Site &Where, Runtime &Calls) {
  // Without this, the unwinder skips a landing pad whose catch clauses do not match.
  for (BasicBlock &Block : F)
    if (LandingPadInst *Pad = Block.getLandingPadInst()) Pad->setCleanup(true);

  SmallVector<Instruction *> Exits;
  EscapeEnumerator Escapes(F, "prof.unwind");
  while (IRBuilder<> *Builder = Escapes.Next()) Exits.push_back(&*Builder->GetInsertPoint());

  Value *Token = Calls.begin(gatherAllocas(F), Where);
  for (Instruction *Exit : Exits) Calls.end(Exit, Token);
}

bool instrumentModule(Module &M, const LinkOptions &Options) {
  Tags Found = takeTags(M);
  auto LibraryCalls = findLibraryCalls(M, findings());
  bool HasSites = !Found.Functions.empty() || !Found.Markers.empty() || !LibraryCalls.empty();
  Runtime Calls(M, Options.IsExplicit && HasSites);
  Constant *Personality = HasSites ? anyPersonality(M) : nullptr;

  for (auto &[Call, Where] : Found.Markers) {
    dropPurity(*Call->getFunction());
    Calls.marker(Call, Where);
    Call->replaceAllUsesWith(UndefValue::get(Call->getType()));
    Call->eraseFromParent();
  }
  for (auto &[Call, Where] : LibraryCalls) wrapLibraryCall(*Call, Where, Personality, Calls);
  addCounters(M, Found, Calls);
  for (auto &[F, Where] : Found.Functions) {
    dropPurity(*F);
    if (!Where.IsRange || wrapCoroutine(*F, Where, Calls)) continue;
    borrowPersonality(*F, Personality);
    wrapFunction(*F, Where, Calls);
  }
  ReportedCalls Reported = reportWatchedCalls(M, Calls);
  if (HasSites) reportCatchesAndEndOfMain(M, Calls);
  // A library with no ranges of its own must still report CUDA's calls, so it needs the stub too.
  // So does a program whose patterns have matched nothing, to say so.
  bool HasPatterns = !findings().Patterns.empty();
  bool NeedsStub =
      Reported.HasCuda || HasSites || Options.DefaultOff || (HasPatterns && !Options.IsExplicit);
  if (NeedsStub || Reported.HasSignals || HasPatterns)
    addStub(M, Calls, Options, /*IsPassive=*/!NeedsStub);
  if (HasPatterns) addListOfPatterns(M, Calls, findings().Patterns);
  return Found.HasChangedModule || Reported.HasAny || NeedsStub || HasPatterns;
}

} // namespace profrewrite
