// Puts the pass at the start of LLVM's pipeline, before anything is inlined, and the lowering of
// counters at its end.
#ifndef PROFREWRITE_PASS_REGISTRATION_H
#define PROFREWRITE_PASS_REGISTRATION_H

#include <map>
#include <string>

#include "Site.h"

namespace llvm {
class PassBuilder;
} // namespace llvm

namespace profrewrite {

struct LinkOptions {
  bool DefaultOff = false;
  bool IsExplicit = false;
  std::string RuntimePath;
};

/// For the file that is being compiled. Older Clangs give a pass plugin no arguments of its own.
/// There is no pipeline where Clang first saves bitcode, as for an offload target or -save-temps.
void configurePass(LinkOptions Options, bool HasPipeline);

/// What the AST action has found and cannot write into the program. configurePass empties it.
struct Findings {
  std::map<std::string, Site> Callees; ///< The symbols that calls= has chosen
  std::string Patterns;                ///< See PROF_ABI_PATTERNS
};
Findings &findings();

void registerPass(llvm::PassBuilder &Builder);

} // namespace profrewrite

#endif
