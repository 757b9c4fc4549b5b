// The plugin's arguments: -fplugin-arg-profrewrite-NAME=VALUE.
#ifndef PROFREWRITE_ARGUMENTS_H
#define PROFREWRITE_ARGUMENTS_H

#include <string>
#include <vector>

namespace profrewrite {

struct Arguments {
  std::vector<std::string> Functions, Files, Count, Exclude;
  std::vector<std::string> Markers = {"print", "profile"};
  bool DefaultOff = false;
  bool ExplicitLink = false;
  bool Verbose = false;

  bool hasPatterns() const { return !Functions.empty() || !Files.empty() || !Count.empty(); }

  /// Returns a message for each mistake.
  std::vector<std::string> parse(const std::vector<std::string> &Words);
};

} // namespace profrewrite

#endif
