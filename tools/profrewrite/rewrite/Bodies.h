// The ranges and counts of functions. A kernel's are put at each launch, since its body is device
// code.
#ifndef PROFREWRITE_REWRITE_BODIES_H
#define PROFREWRITE_REWRITE_BODIES_H

#include "clang/AST/ExprCXX.h"

#include "rewrite/CountedFunctions.h"
#include "rewrite/Instances.h"
#include "rewrite/Unit.h"

namespace profrewrite {

bool runsOnlyOnDevice(const clang::DeclContext *Scope);

/// The braces of a function that has a body.
const clang::CompoundStmt &blockOf(const clang::FunctionDecl &Function);

/// Where code can be put into a block: declarations of local labels must come first.
clang::SourceLocation lastTokenOfOpening(const clang::CompoundStmt &Block);

/// Gathers while the source is parsed, and writes when all the instances of templates are known.
class Bodies {
public:
  explicit Bodies(const Unit &Source) : Source(Source) {}

  void addStatement(const clang::Stmt &Statement, const clang::FunctionDecl &Enclosing);
  void addSite(const clang::FunctionDecl &Function, const Site &Where);

  /// The compiler may merge or drop the calls of a const or pure function.
  void dropPurity(const clang::FunctionDecl &Function);

  /// A C99 inline function may have no external definition, and link only because it is small.
  void keepInlined(const clang::FunctionDecl &Function);

  /// Returns whether there is any range or count.
  bool write();

  /// The code that must end the source, once write() has run.
  std::string ending() const { return Counted.table(); }

  /// Has the return from main reported, after its range has ended.
  void writeExitOfMain();

private:
  struct Launch {
    const clang::CUDAKernelCallExpr *Call;
    Instances Launchers;
    std::string Template; ///< The kernel's name, if it is an instance of one
  };

  const char *obstacleIn(const clang::FunctionDecl &Function, bool IsRange) const;
  /// `Kernel` is empty for a body. For a launch, it labels an instance that Clang has not seen.
  std::string codeFor(const Instances &All, clang::SourceLocation Where, const std::string &Kernel);
  void writeBody(const clang::FunctionDecl &Function, const std::string &Code);
  void addLaunch(const clang::CUDAKernelCallExpr &Call, const clang::FunctionDecl &Enclosing);
  bool writeLaunch(const Launch &Found);
  void warnOfLaunchesElsewhere(const clang::FunctionDecl &Kernel, const Site &Where);

  const Unit &Source;
  CountedFunctions Counted;
  std::map<Spelling, Instances> ByBrace;
  std::map<Spelling, Launch> Launches;
  std::map<const clang::FunctionDecl *, Site> Kernels;
  std::set<const clang::FunctionDecl *> WithTailCalls, NotInlinable;
  std::set<const clang::Decl *> UsedKernels;
  const clang::FunctionDecl *Main = nullptr;
  bool MayLeaveMainEarly = false;
};

} // namespace profrewrite

#endif
