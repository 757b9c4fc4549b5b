// Writes each site into the AST, where code generation carries it to the pass.
#ifndef PROFREWRITE_AST_TAGGER_H
#define PROFREWRITE_AST_TAGGER_H

#include <memory>

#include "select/Finder.h"

namespace profrewrite {

enum class TagMode {
  Tag,
  CheckOnly,    ///< No code is being made, as under -fsyntax-only
  PassesAreOff, ///< The pass will not run, so nothing can be instrumented
};

std::unique_ptr<Finder> createTagger(const Arguments &Args, clang::DiagnosticsEngine &Engine,
                                     TagMode Mode);

} // namespace profrewrite

#endif
