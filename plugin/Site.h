// A place to instrument. The AST action hands sites to the pass as text inside the program itself,
// so that they survive precompiled headers and modules.
#ifndef PROFREWRITE_SITE_H
#define PROFREWRITE_SITE_H

#include <optional>
#include <string>

#include "llvm/ADT/StringRef.h"

namespace profrewrite {

struct Site {
  std::string Label;
  std::string File;
  unsigned Line = 0;
  unsigned Flags = 0; ///< enum prof_abi_site_flag
  bool IsRange = true;
  bool IsCounted = false;

  /// What a remark says of a function.
  const char *role() const {
    return !IsCounted ? "a range" : IsRange ? "a range, and counted" : "counted";
  }

  std::string encode() const;

  /// Finds a site in text that may hold more, as a mangled name does.
  static std::optional<Site> decode(llvm::StringRef Text);
};

} // namespace profrewrite

#endif
