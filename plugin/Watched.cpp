#include "Watched.h"

using namespace llvm;

namespace profrewrite {

// CUDA's names end with a star, so that versions and _ptsz forms match too.
// clang-format off
static const WatchedCall WatchedCalls[] = {
    {WatchedKind::Setjmp, "SETJMP", 1, CallResult::Integer,
     {"setjmp", "_setjmp", "sigsetjmp", "__sigsetjmp"}},
    {WatchedKind::Longjmp, "LONGJMP", 2, CallResult::Other,
     {"longjmp", "_longjmp", "siglongjmp", "__longjmp_chk"}},
    {WatchedKind::Exit, "EXIT", 1, CallResult::NeverReturns, {"exit", "quick_exit"}},
    {WatchedKind::Exit, "ERR", 2, CallResult::NeverReturns, {"err", "errx", "verr", "verrx"}},
    {WatchedKind::Duplicate, "DUP", 2, CallResult::Integer, {"dup2", "dup3"}},
    {WatchedKind::Reopen, "FREOPEN", 3, CallResult::Pointer, {"freopen", "freopen64"}},
    {WatchedKind::Signal, "SIGNAL", 2, CallResult::Pointer,
     {"signal", "__sysv_signal", "sysv_signal", "bsd_signal", "ssignal", "sigset"}},
    {WatchedKind::Sigaction, "SIGACTION", 3, CallResult::Integer, {"sigaction"}},
    {WatchedKind::BeginCapture, "CAPTURE", 1, CallResult::Integer,
     {"cuStreamBeginCapture*", "cudaStreamBeginCapture*"}},
    {WatchedKind::EndCapture, "END_CAPTURE", 1, CallResult::Integer,
     {"cuStreamEndCapture*", "cudaStreamEndCapture*", "cuStreamDestroy*", "cudaStreamDestroy*"}},
    {WatchedKind::HostFunction, "HOST_FUNCTION", 3, CallResult::Integer,
     {"cuLaunchHostFunc*", "cudaLaunchHostFunc*", "cuStreamAddCallback*",
      "cudaStreamAddCallback*"}},
};
// clang-format on

bool WatchedCall::isCuda() const {
  return Kind == WatchedKind::BeginCapture || Kind == WatchedKind::EndCapture ||
         Kind == WatchedKind::HostFunction;
}

bool WatchedCall::isAboutSignals() const {
  return Kind == WatchedKind::Signal || Kind == WatchedKind::Sigaction;
}

bool WatchedCall::accepts(const CallShape &Call) const {
  if (isAboutSignals() && (Call.Arguments != LeastArguments || Call.StartsWithPointer))
    return false;
  return Call.Arguments >= LeastArguments && (!isCuda() || Call.StartsWithPointer) &&
         (Result == CallResult::Other || Call.Result == Result);
}

static bool matches(StringRef Pattern, StringRef Name) {
  if (Pattern.consume_back("*")) Name = Name.take_front(Pattern.size());
  return Name == Pattern;
}

const WatchedCall *findWatchedCall(StringRef Name) {
  for (const WatchedCall &Watched : WatchedCalls)
    for (StringRef Pattern : Watched.Names)
      if (matches(Pattern, Name)) return &Watched;
  return nullptr;
}

} // namespace profrewrite
