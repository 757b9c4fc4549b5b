// Looks in the raw text for what the user asked to have profiled, and Clang has not seen.
#ifndef PROFREWRITE_REWRITE_UNSEEN_H
#define PROFREWRITE_REWRITE_UNSEEN_H

#include "rewrite/RawText.h"

namespace clang {
class ASTContext;
class FunctionDecl;
class Stmt;
} // namespace clang

namespace profrewrite {

class Unseen {
public:
  explicit Unseen(const Unit &Source) : Source(Source) {}

  /// Takes all the code that Clang has understood.
  void addStatement(const clang::Stmt &Statement, const clang::FunctionDecl &Enclosing);

  /// Call it once the ranges are written.
  void search(const clang::ASTContext &Context);

  /// In code that a conditional hid from Clang, and may not hide from gcc.
  std::vector<clang::SourceLocation> Hidden;

  /// Whether there is any in other code. It may be in a template that is never used, so this
  /// matters only if Clang has also reported an error.
  bool HasMissed = false;

private:
  bool isMark(const RawTokens &Tokens, long Index) const;
  void addMarkedNames(const RawTokens &Tokens);
  bool isInDeviceCode(const RawTokens &Tokens, long Index) const;
  std::string scopeOf(const RawTokens &Tokens, long Index) const;
  bool isAskedBody(const RawTokens &Tokens, long Brace, const clang::ASTContext &Context) const;
  bool isAskedLaunch(const RawTokens &Tokens, long Chevrons) const;
  bool isHiddenRange(const RawTokens &Tokens, long Index, const clang::ASTContext &Context) const;
  bool isMissedRange(const RawTokens &Tokens, long Index, const clang::ASTContext &Context) const;
  void checkLaunch(const RawTokens &Tokens, long Chevrons);

  const Unit &Source;
  std::set<Spelling> Understood, DeviceBodies; ///< Opening braces, and the <<< of launches
  std::set<std::string> MarkedNames;           ///< Of functions, without their scopes
};

} // namespace profrewrite

#endif
