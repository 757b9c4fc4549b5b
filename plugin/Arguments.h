// The plugin's arguments: -fplugin-arg-profrewrite-NAME=VALUE.
#ifndef PROFREWRITE_ARGUMENTS_H
#define PROFREWRITE_ARGUMENTS_H

#include <string>
#include <vector>

#include "Patterns.h"

namespace profrewrite {

struct Arguments {
  Patterns Functions, Files, Count, Calls, Exclude;
  std::vector<std::string> Markers = {"print", "profile"};
  bool DefaultOff = false;
  bool ExplicitLink = false;
  bool Verbose = false;

  bool hasPatterns() const { return !Functions.empty() || !Files.empty() || !Count.empty(); }

  /// The text for PROF_ABI_PATTERNS, once the whole file has been read; empty if there are none.
  std::string outcomeOfPatterns() const {
    return Functions.outcome("functions") + Files.outcome("files") + Count.outcome("count") +
           Calls.outcome("calls");
  }

  /// Returns a message for each mistake.
  std::vector<std::string> parse(const std::vector<std::string> &Words);
};

} // namespace profrewrite

#endif
