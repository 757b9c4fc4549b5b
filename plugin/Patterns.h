// The globs that were given for one argument, and which of them have matched so far.
#ifndef PROFREWRITE_PATTERNS_H
#define PROFREWRITE_PATTERNS_H

#include <map>
#include <string>

namespace profrewrite {

class Patterns {
public:
  void add(std::string Glob) { HasMatched.emplace(std::move(Glob), false); }
  bool empty() const { return HasMatched.empty(); }
  bool match(const std::string &Text) const;

  /// For a label whose template arguments are not known. It does not count as a match.
  bool mayMatch(const std::string &Name) const;

  /// Whether a glob ends with that very name, for a call whose scope is not known.
  bool hasNameInAnyScope(const std::string &Name) const;

  /// Its lines for PROF_ABI_PATTERNS.
  std::string outcome(const char *Argument) const;

private:
  mutable std::map<std::string, bool> HasMatched;
};

} // namespace profrewrite

#endif
