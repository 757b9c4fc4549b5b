// A kernel's range is in its host stub, or around a <<<...>>> that names it. A launch by address
// may pass both by, so this warns where a selected kernel's address is taken.
#ifndef PROFREWRITE_SELECT_KERNELS_H
#define PROFREWRITE_SELECT_KERNELS_H

#include "llvm/ADT/DenseMap.h"

#include "Arguments.h"
#include "select/Reporter.h"

namespace clang {
class ASTContext;
class CallExpr;
class DeclRefExpr;
class FunctionDecl;
class Stmt;
} // namespace clang

namespace profrewrite {

class KernelAddresses {
public:
  /// Takes each statement before its parts.
  void add(const clang::Stmt &Statement);

  /// At the end of the file, since nvcc puts the stubs there.
  void warn(const Arguments &Args, Reporter &Report, bool HasRangesInStubs) const;

private:
  struct Use {
    const clang::DeclRefExpr *Name = nullptr;
    const clang::FunctionDecl *Launcher = nullptr; ///< The function of CUDA's that gets it
    bool IsHarmless = false;
    bool IsUntyped = false; ///< Such a pointer serves only CUDA's functions
  };

  void addCall(const clang::CallExpr &Call);

  llvm::DenseMap<const clang::DeclRefExpr *, Use> Expected; ///< By the statement around each
  std::vector<Use> Uses;
  bool LaunchesPointers = false; ///< With one of CUDA's functions
};

/// Whether the function's code may launch a kernel, and is the user's. It may be null.
bool mayLaunchKernels(const clang::FunctionDecl *Function, const clang::ASTContext &Context);

} // namespace profrewrite

#endif
