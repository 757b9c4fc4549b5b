// The library calls that the runtime must hear of. The pass and the rewriter both ask here, so that
// they watch the same ones.
#ifndef PROFREWRITE_WATCHED_H
#define PROFREWRITE_WATCHED_H

#include "llvm/ADT/StringRef.h"

namespace profrewrite {

enum class WatchedKind {
  Setjmp,
  Longjmp,
  Exit,
  Duplicate,
  Reopen,
  Signal,
  Sigaction,
  BeginCapture,
  EndCapture,
  HostFunction
};

enum class CallResult { NeverReturns, Integer, Pointer, Other };

/// What both the IR and the AST can tell of a call.
struct CallShape {
  unsigned Arguments;
  bool StartsWithPointer;
  CallResult Result;
};

struct WatchedCall {
  WatchedKind Kind;
  /// The rewriter puts the call into the macro PROF_REWRITTEN_<Macro>.
  llvm::StringLiteral Macro;
  unsigned LeastArguments;
  /// Other stands for any result.
  CallResult Result;
  /// A name that ends with a star also matches the longer names that begin so.
  std::initializer_list<llvm::StringLiteral> Names;

  /// CUDA's calls take a stream first. A file that makes one needs the stub, even with no ranges.
  bool isCuda() const;

  /// A file that sets signal actions must report that, even with no ranges, if the runtime is
  /// there.
  bool isAboutSignals() const;

  /// A program may have a function of its own under one of the names, such as an err that returns.
  bool accepts(const CallShape &Call) const;
};

/// Returns null for a function that is not watched.
const WatchedCall *findWatchedCall(llvm::StringRef Name);

} // namespace profrewrite

#endif
