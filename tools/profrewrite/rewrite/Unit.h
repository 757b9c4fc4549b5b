// What the parts of the rewriter share while they work on one source and its headers.
#ifndef PROFREWRITE_REWRITE_UNIT_H
#define PROFREWRITE_REWRITE_UNIT_H

#include "Arguments.h"
#include "rewrite/Edits.h"
#include "rewrite/Preprocessing.h"
#include "select/Reporter.h"

namespace profrewrite {

struct Unit {
  const Arguments &Args;
  const clang::SourceManager &Sources;
  const clang::LangOptions &Language;
  const Preprocessing &History;
  Edits &Text;
  Reporter &Report;

  /// Whether the token is in plain text or in a macro's argument, and not in a macro's definition.
  bool isWrittenInPlace(clang::SourceLocation Token) const {
    return Sources.getFileLoc(Token) == Sources.getSpellingLoc(Token);
  }

  /// Why no range can be written beside this opening brace or parenthesis, or null.
  const char *obstacleAt(clang::SourceLocation Bracket) const {
    if (!Text.canChange(Bracket))
      return "it is in a header, and only the source is printed; use profrewrite as a launcher";
    if (History.isStringified(Bracket))
      return "a macro makes a string of it, which a rewrite would change";
    return nullptr;
  }
};

} // namespace profrewrite

#endif
