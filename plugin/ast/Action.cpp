// The entry point: reads the arguments, and adds the tagger and the pass to the compilation.
#include <dlfcn.h>

#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendPluginRegistry.h"
#include "llvm/Support/Path.h"

#include "Compat.h"
#include "ast/Tagger.h"
#include "pass/Registration.h"
#include "prof/abi.h"
#include "select/Headers.h"

using namespace clang;

namespace profrewrite {
namespace {

// The loader has made it absolute.
std::string pathOfThisLibrary() {
  Dl_info Self{};
  dladdr(reinterpret_cast<void *>(&pathOfThisLibrary), &Self);
  return Self.dli_fname;
}

bool makesCode(const CompilerInstance &Compiler) {
  switch (Compiler.getFrontendOpts().ProgramAction) {
  case frontend::EmitAssembly:
  case frontend::EmitBC:
  case frontend::EmitLLVM:
  case frontend::EmitLLVMOnly:
  case frontend::EmitCodeGenOnly:
  case frontend::EmitObj:
    return true;
  default:
    // A precompiled header or a module is left as written, and tagged by the files that use it.
    return false;
  }
}

class Action : public PluginASTAction {
  ActionType getActionType() override { return AddBeforeMainAction; }

  bool ParseArgs(const CompilerInstance &Compiler, const std::vector<std::string> &Words) override {
    std::vector<std::string> Mistakes = Args.parse(Words);
    for (const std::string &Mistake : Mistakes)
      Reporter(Compiler.getDiagnostics()).error({}, Mistake);
    return Mistakes.empty();
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler, StringRef) override {
    if (compat::isDeviceCompilation(Compiler.getLangOpts())) return std::make_unique<ASTConsumer>();

    noteSystemFolders(Compiler.getHeaderSearchOpts());
    std::string Library = pathOfThisLibrary();
    configurePass({Args.DefaultOff, Args.ExplicitLink,
                   (llvm::sys::path::parent_path(Library) + "/" PROF_ABI_SONAME).str()},
                  /*HasPipeline=*/!Compiler.getCodeGenOpts().DisableLLVMPasses);
#if PROFREWRITE_HAS_PASS_BUILDER_CALLBACKS
    Compiler.getCodeGenOpts().PassBuilderCallbacks.emplace_back(registerPass);
#else
    Compiler.getCodeGenOpts().PassPlugins.push_back(Library);
#endif
    return createTagger(Args, Compiler.getDiagnostics(), makesCode(Compiler));
  }

  Arguments Args;
};

const FrontendPluginRegistry::Add<Action> Registered("profrewrite",
                                                     "time marked functions and code");

} // namespace
} // namespace profrewrite
