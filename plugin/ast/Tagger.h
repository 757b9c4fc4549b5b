// Writes each site into the AST, where code generation carries it to the pass.
#ifndef PROFREWRITE_AST_TAGGER_H
#define PROFREWRITE_AST_TAGGER_H

#include <memory>

#include "select/Finder.h"

namespace profrewrite {

/// Where no code is made, as under -fsyntax-only, it only checks the marks.
std::unique_ptr<Finder> createTagger(const Arguments &Args, clang::DiagnosticsEngine &Engine,
                                     bool MakesCode);

} // namespace profrewrite

#endif
