// The ranges of functions. A kernel's is put around each launch, since its body is device code.
#ifndef PROFREWRITE_REWRITE_BODIES_H
#define PROFREWRITE_REWRITE_BODIES_H

#include "clang/AST/ExprCXX.h"

#include "rewrite/Instances.h"
#include "rewrite/Unit.h"

namespace profrewrite {

/// Where code can be put into a block: declarations of local labels must come first.
clang::SourceLocation lastTokenOfOpening(const clang::CompoundStmt &Block);

/// Gathers while the source is parsed, and writes when all the instances of templates are known.
class Bodies {
public:
  explicit Bodies(const Unit &Source) : Source(Source) {}

  void addStatement(const clang::Stmt &Statement, const clang::FunctionDecl &Enclosing);
  void addRange(const clang::FunctionDecl &Function, const Site &Where);

  /// The compiler may merge or drop the calls of a const or pure function.
  void dropPurity(const clang::FunctionDecl &Function);

  /// A C99 inline function may have no external definition, and link only because it is small.
  void keepInlined(const clang::FunctionDecl &Function);

  /// Returns whether there is any range.
  bool write();

  /// Has the return from main reported, after its range has ended.
  void writeExitOfMain();

private:
  struct Launch {
    const clang::CUDAKernelCallExpr *Call;
    Instances Launchers;
  };

  const char *obstacleIn(const clang::FunctionDecl &Function) const;
  void writeBody(const clang::FunctionDecl &Function, const std::string &Code);
  void addLaunch(const clang::CUDAKernelCallExpr &Call, const clang::FunctionDecl &Enclosing);
  bool writeLaunch(const Launch &Found);
  void warnOfLaunchesElsewhere(const clang::FunctionDecl &Kernel, const Site &Where);

  const Unit &Source;
  std::map<Spelling, Instances> ByBrace;
  std::map<Spelling, Launch> Launches;
  std::map<const clang::FunctionDecl *, Site> Kernels;
  std::set<const clang::FunctionDecl *> Launched, WithTailCalls, NotInlinable;
  const clang::FunctionDecl *Main = nullptr;
  bool MayLeaveMainEarly = false;
};

} // namespace profrewrite

#endif
