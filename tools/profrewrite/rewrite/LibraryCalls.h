// The ranges that --calls puts around calls; see <prof/detail/rewritten_calls.h>.
#ifndef PROFREWRITE_REWRITE_LIBRARYCALLS_H
#define PROFREWRITE_REWRITE_LIBRARYCALLS_H

#include "clang/AST/Expr.h"

#include "Site.h"
#include "rewrite/Unit.h"

namespace profrewrite {

/// A call that is written out is changed in place. One that a macro holds or makes is not, since
/// the macro may make a string of it. For that use of the macro, the function's name becomes a
/// macro.
class LibraryCalls {
public:
  explicit LibraryCalls(const Unit &Source) : Source(Source) {}

  /// Takes every call, since the instances of a template may call different functions.
  void add(const clang::CallExpr &Call, const clang::FunctionDecl *Enclosing,
           const std::optional<Site> &Where);

  /// Returns whether there is any range.
  bool write();

private:
  struct Use {
    const clang::CallExpr *Call;
    const clang::FunctionDecl *Enclosing;
    std::optional<Site> Where;
  };
  /// The calls that one change of the text serves.
  using Group = std::vector<Use>;
  /// The macro to put before each argument that may take time, by the argument's index.
  using Marks = std::map<unsigned, std::string>;

  static void shareLabel(Group &Calls);
  std::optional<clang::SourceRange> textOf(const clang::Expr &Code) const;
  bool isWrittenOut(const clang::CallExpr &Call) const;
  const char *obstacleTo(const Use &Each, const Site &Where) const;
  bool canMark(const clang::CallExpr &Call, unsigned Argument) const;
  Marks argumentsToMark(const Group &Calls) const;
  void writeInPlace(const clang::CallExpr &Call, const std::string &Opening, const Marks &Marked);
  void writeAsMacro(const Group &Calls, const std::string &Opening, const Marks &Marked);

  const Unit &Source;
  /// By where the call or the macro's use ends, and for a macro by the function's name.
  std::map<std::pair<Spelling, llvm::StringRef>, Group> Groups;
};

} // namespace profrewrite

#endif
