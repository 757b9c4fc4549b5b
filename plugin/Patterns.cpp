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

bool Patterns::mayMatch(const std::string &Name) const {
  for (const auto &[Glob, Matched] : HasMatched) {
    std::string Plain;
    int Depth = 0;
    for (char Next : Glob) {
      Depth += Next == '<';
      if (Depth <= 0) Plain += Next;
      Depth -= Next == '>';
    }
    if (fnmatch(Plain.c_str(), Name.c_str(), 0) == 0) return true;
  }
  return false;
}

bool Patterns::hasNameInAnyScope(const std::string &Name) const {
  for (const auto &[Glob, Matched] : HasMatched)
    if (fnmatch(("*::" + Name).c_str(), ("::" + Glob).c_str(), 0) == 0) return true;
  return false;
}

std::string Patterns::outcome(const char *Argument) const {
  std::string Lines;
  for (const auto &[Glob, Matched] : HasMatched)
    Lines.append(Matched ? "+" : "-").append(Argument).append("=").append(Glob).append("\n");
  return Lines;
}

} // namespace profrewrite
