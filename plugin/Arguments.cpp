#include "Arguments.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace profrewrite {

static bool isIdentifier(StringRef Name) {
  return !Name.empty() && !isDigit(Name.front()) &&
         all_of(Name, [](char C) { return isAlnum(C) || C == '_' || C == '$' || !isASCII(C); });
}

std::vector<std::string> Arguments::parse(const std::vector<std::string> &Words) {
  std::vector<std::string> Mistakes, NamedMarkers;
  for (StringRef Word : Words) {
    auto [Name, Value] = Word.split('=');
    Patterns *Globs = Name == "functions" ? &Functions
                      : Name == "files"   ? &Files
                      : Name == "count"   ? &Count
                      : Name == "calls"   ? &Calls
                      : Name == "exclude" ? &Exclude
                                          : nullptr;
    if (Globs && !Value.empty())
      Globs->add(Value.str());
    else if (Name == "markers" && isIdentifier(Value))
      NamedMarkers.push_back(Value.str());
    else if (Word == "default=off")
      DefaultOff = true;
    else if (Word == "link=explicit")
      ExplicitLink = true;
    else if (Word == "verbose")
      Verbose = true;
    else
      Mistakes.push_back(
          "unknown argument '" + Word.str() +
          "'; the valid ones are functions=GLOB, files=GLOB, count=GLOB, calls=GLOB, "
          "exclude=GLOB, markers=NAME, markers=none, default=off, link=explicit and verbose");
  }
  if (is_contained(NamedMarkers, "none"))
    Markers.clear();
  else if (!NamedMarkers.empty())
    Markers = NamedMarkers;
  return Mistakes;
}

} // namespace profrewrite
