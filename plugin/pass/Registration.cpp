#include "pass/Registration.h"

#include "llvm/Passes/PassBuilder.h"

#include "Compat.h"
#include "pass/Counters.h"
#include "pass/Instrument.h"

#if !PROFREWRITE_HAS_PASS_BUILDER_CALLBACKS
#include "llvm/Passes/PassPlugin.h"
#endif

using namespace llvm;

namespace profrewrite {
namespace {

LinkOptions &currentOptions() {
  static LinkOptions Options;
  return Options;
}

bool RunsInPipeline = true;

struct InstrumentPass : PassInfoMixin<InstrumentPass> {
  static PreservedAnalyses run(Module &M, ModuleAnalysisManager &) {
    return instrumentModule(M, currentOptions()) ? PreservedAnalyses::none()
                                                 : PreservedAnalyses::all();
  }
  static bool isRequired() { return true; }
};

struct LowerCountersPass : PassInfoMixin<LowerCountersPass> {
  static PreservedAnalyses run(Module &M, ModuleAnalysisManager &) {
    return lowerCounters(M, currentOptions()) ? PreservedAnalyses::none()
                                              : PreservedAnalyses::all();
  }
  static bool isRequired() { return true; }
};

// The step that optimises the saved bitcode loads no plugin. So the work is done just before the
// one pass that does run here, which writes it.
void runWithoutPipeline(PassBuilder &Builder) {
  Builder.getPassInstrumentationCallbacks()->registerBeforeNonSkippedPassCallback(
      [IsDone = false](StringRef, Any Unit) mutable {
        const Module *const *Whole = any_cast<const Module *>(&Unit);
        if (!Whole || std::exchange(IsDone, true)) return;
        Module &M = const_cast<Module &>(**Whole);
        instrumentModule(M, currentOptions());
        lowerCounters(M, currentOptions());
      });
}

} // namespace

Findings &findings() {
  static Findings Found;
  return Found;
}

void configurePass(LinkOptions Options, bool HasPipeline) {
  RunsInPipeline = HasPipeline;
  currentOptions() = std::move(Options);
  findings() = {};
}

void registerPass(PassBuilder &Builder) {
  if (!RunsInPipeline) return runWithoutPipeline(Builder);
  Builder.registerPipelineStartEPCallback(
      [](ModulePassManager &Passes, OptimizationLevel) { Passes.addPass(InstrumentPass()); });
  // This also runs before a file is saved for LTO, whose linker does not have the plugin.
  Builder.registerOptimizerLastEPCallback(
      [](ModulePassManager &Passes, auto...) { Passes.addPass(LowerCountersPass()); });
}

} // namespace profrewrite

#if !PROFREWRITE_HAS_PASS_BUILDER_CALLBACKS
extern "C" LLVM_EXTERNAL_VISIBILITY PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "profrewrite", "1", profrewrite::registerPass};
}
#endif
