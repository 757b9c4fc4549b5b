// Diagnostics, each given once however many times a template is instantiated.
#ifndef PROFREWRITE_SELECT_REPORTER_H
#define PROFREWRITE_SELECT_REPORTER_H

#include <set>
#include <string>

#include "clang/Basic/Diagnostic.h"
#include "llvm/ADT/Twine.h"

namespace profrewrite {

class Reporter {
public:
  explicit Reporter(clang::DiagnosticsEngine &Engine) : Engine(Engine) {}

  void error(clang::SourceLocation Where, const llvm::Twine &Message);
  void remark(clang::SourceLocation Where, const llvm::Twine &Message);

  /// Returns whether it was shown, and so may be followed by a note.
  bool warning(clang::SourceLocation Where, const llvm::Twine &Message);
  void note(clang::SourceLocation Where, const llvm::Twine &Message);

private:
  bool reportOnce(clang::DiagnosticsEngine::Level Level, clang::SourceLocation Where,
                  const llvm::Twine &Message);

  clang::DiagnosticsEngine &Engine;
  std::set<std::pair<clang::SourceLocation, std::string>> Reported;
};

} // namespace profrewrite

#endif
