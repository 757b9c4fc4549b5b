// Where nvcc reads CUDA otherwise than Clang does.
#ifndef PROFREWRITE_REWRITE_NVCC_H
#define PROFREWRITE_REWRITE_NVCC_H

#include <optional>

namespace clang {
class FunctionDecl;
class NamedDecl;
class Preprocessor;
} // namespace clang

namespace profrewrite {

/// Call it before the source is read.
void readAsNvccDoes(clang::Preprocessor &Macros);

/// A __device__ lambda in host code, as nvcc knows it.
struct ExtendedLambda {
  const clang::FunctionDecl *Function; ///< The innermost around it that is no lambda
  unsigned Number;                     ///< Among those of that function, from 1
};

std::optional<ExtendedLambda> asExtendedLambda(const clang::NamedDecl &Closure);

} // namespace profrewrite

#endif
