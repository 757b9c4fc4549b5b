// Takes the sites that the plugin's selection finds, and writes them into the text.
#ifndef PROFREWRITE_REWRITE_REWRITER_H
#define PROFREWRITE_REWRITE_REWRITER_H

#include <memory>

#include "Arguments.h"
#include "rewrite/rewrite.h"

namespace clang {
class ASTConsumer;
class CompilerInstance;
} // namespace clang

namespace profrewrite {

/// Sets `IsFinished` once it has seen the whole source.
std::unique_ptr<clang::ASTConsumer> createRewriter(const rewrite_request &Request,
                                                   const Arguments &Args,
                                                   clang::CompilerInstance &Compiler,
                                                   bool &IsFinished);

} // namespace profrewrite

#endif
