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

/// The functions that were made from one text, each with what it is to record there.
using Instances = std::map<const clang::FunctionDecl *, std::optional<Site>>;

/// How the text finds its label.
struct Labelling {
  std::string Labels; ///< The one label or, with `Types`, the table
  std::string Types;  ///< The template arguments as the text can name them, if it must choose
};

/// Warns where it cannot tell two instances apart. One that is not among `All` gets the label
/// `Otherwise` or, if that is empty, the compiler's name for it.
Labelling labellingOf(const Instances &All, const std::string &Otherwise,
                      clang::SourceLocation Where, Reporter &Report);

/// The code that opens the right range in each.
std::string rangeFor(const Instances &All, const std::string &Otherwise,
                     clang::SourceLocation Where, Reporter &Report);

} // namespace profrewrite

#endif
