#include "Patterns.h"

#include <fnmatch.h>

namespace profrewrite {

// Equality comes first, so that a label with brackets or a star can be given as it is.
bool Patterns::match(const std::string &Text) const {
  bool Any = false;
  for (auto &[Glob, Matched] : HasMatched)
    if (Glob == Text || fnmatch(Glob.c_str(), Text.c_str(), 0) == 0) Any = Matched = true;
  return Any;
}

std::string Patterns::outcome(const char *Argument) const {
  std::string Lines;
  for (const auto &[Glob, Matched] : HasMatched)
    Lines.append(Matched ? "+" : "-").append(Argument).append("=").append(Glob).append("\n");
  return Lines;
}

} // namespace profrewrite
