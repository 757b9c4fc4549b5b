// A function's label: its qualified name without parameters, the same on every Clang version.
#ifndef PROFREWRITE_SELECT_LABELS_H
#define PROFREWRITE_SELECT_LABELS_H

#include <string>

namespace clang {
class FunctionDecl;
} // namespace clang

namespace profrewrite {

std::string labelOf(const clang::FunctionDecl &Function);

} // namespace profrewrite

#endif
