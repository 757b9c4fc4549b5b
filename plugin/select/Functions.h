// Which functions and calls are ranges or are counted: by annotation, or by the arguments'
// patterns.
#ifndef PROFREWRITE_SELECT_FUNCTIONS_H
#define PROFREWRITE_SELECT_FUNCTIONS_H

#include "Arguments.h"
#include "Site.h"
#include "select/Reporter.h"

namespace clang {
class ASTContext;
class Attr;
class CallExpr;
class FunctionDecl;
} // namespace clang

namespace profrewrite {

/// A site with no label, at the place that a user would look for `Where`.
Site siteAt(const clang::ASTContext &Context, clang::SourceLocation Where);

/// What the prof annotations on all the declarations of a function say, taken together.
struct Annotations {
  bool Selects = false;
  bool Skips = false;
  bool NoSync = false;
  std::string Label;
};

/// Reports an annotation that looks like ours and is not valid.
Annotations readAnnotations(const clang::FunctionDecl &Function, Reporter &Report);

/// For an attribute of anything but a function.
void warnOfMisplacedAnnotation(const clang::Attr &Attribute, Reporter &Report);

/// nvcc adds such functions to the host code, and copies a kernel's annotations to some of them.
bool isMadeByNvcc(const clang::FunctionDecl &Function);

bool matchesFile(const Patterns &Globs, const clang::SourceManager &Sources,
                 clang::SourceLocation Where);

/// The site of a definition that is to be a range, counted, or both. Warns of an annotated one that
/// cannot be.
std::optional<Site> selectFunction(const clang::FunctionDecl &Definition, const Arguments &Args,
                                   Reporter &Report);

/// `Label`, which is that of `Function`, without the arguments of the function's own template.
std::string withoutTemplateArguments(const std::string &Label, const clang::FunctionDecl &Function);

/// The site of a call that calls= puts a range around.
std::optional<Site> selectCall(const clang::CallExpr &Call, const Arguments &Args,
                               Reporter &Report);

} // namespace profrewrite

#endif
