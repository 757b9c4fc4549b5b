#include "select/Reporter.h"

using namespace clang;

namespace profrewrite {

bool Reporter::reportOnce(DiagnosticsEngine::Level Level, SourceLocation Where,
                          const Twine &Message) {
  if (!Reported.emplace(Where, Message.str()).second) return false;
  Engine.Report(Where, Engine.getCustomDiagID(Level, "profrewrite: %0")) << Message.str();
  return true;
}

void Reporter::error(SourceLocation Where, const Twine &Message) {
  reportOnce(DiagnosticsEngine::Error, Where, Message);
}

void Reporter::remark(SourceLocation Where, const Twine &Message) {
  reportOnce(DiagnosticsEngine::Remark, Where, Message);
}

// These warnings have no -W flag to turn them off, so -Werror must not make them stop a build.
bool Reporter::warning(SourceLocation Where, const Twine &Message) {
  if (Engine.getIgnoreAllWarnings()) return false;
  bool WereErrors = Engine.getWarningsAsErrors();
  Engine.setWarningsAsErrors(false);
  bool IsShown = reportOnce(DiagnosticsEngine::Warning, Where, Message);
  Engine.setWarningsAsErrors(WereErrors);
  return IsShown;
}

void Reporter::note(SourceLocation Where, const Twine &Message) {
  Engine.Report(Where, Engine.getCustomDiagID(DiagnosticsEngine::Note, "%0")) << Message.str();
}

} // namespace profrewrite
