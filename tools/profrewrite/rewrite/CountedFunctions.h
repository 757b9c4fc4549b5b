// Numbers the functions whose calls are counted, and makes the table that describes them.
#ifndef PROFREWRITE_REWRITE_COUNTEDFUNCTIONS_H
#define PROFREWRITE_REWRITE_COUNTEDFUNCTIONS_H

#include <vector>

#include "rewrite/Instances.h"

namespace profrewrite {

class CountedFunctions {
public:
  /// Returns the code that counts a call. `Function` gives the symbol, and may be null.
  std::string add(const Labelling &Names, const Site &Where, const clang::FunctionDecl *Function);

  /// Code for the end of the source; empty if none is needed.
  std::string table() const;

private:
  std::vector<std::string> Rows;
};

} // namespace profrewrite

#endif
