// One text serves all the instances of a template, and each needs its own label. So the text gets a
// table, and picks from it at run time, by the words in which the compiler spells its arguments.
#ifndef PROFREWRITE_REWRITE_INSTANCES_H
#define PROFREWRITE_REWRITE_INSTANCES_H

#include <map>

#include "Site.h"
#include "select/Reporter.h"

namespace clang {
class FunctionDecl;
} // namespace clang

namespace profrewrite {

/// The functions that were made from one text, each with the range that it is to open there.
using Instances = std::map<const clang::FunctionDecl *, std::optional<Site>>;

/// The code that opens the right range in each. Warns where it cannot tell two apart.
std::string rangeFor(const Instances &All, clang::SourceLocation Where, Reporter &Report);

} // namespace profrewrite

#endif
