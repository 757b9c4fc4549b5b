// The words that gcc is sure to print for a template argument, in their order.
#ifndef PROFREWRITE_REWRITE_GCCWORDS_H
#define PROFREWRITE_REWRITE_GCCWORDS_H

#include <string>

namespace clang {
class ASTContext;
class TemplateArgument;
} // namespace clang

namespace profrewrite {

/// When to give the arguments of a class whose parameters have defaults.
enum class DefaultedArguments { IfChanged, Never };

/// A word is a name, a number or a sign. It begins with a digit, the number of brackets around it,
/// of which `Depth` are around the whole, and it ends with a space. gcc may print more between
/// them.
std::string gccWordsFor(const clang::TemplateArgument &Argument, const clang::ASTContext &Context,
                        DefaultedArguments Defaulted, unsigned Depth);

} // namespace profrewrite

#endif
