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

struct Reading {
  bool IsFinished = false; ///< It has seen the whole source
  bool HasMissed = false;  ///< Clang's errors may have cost a range that was asked for
};

std::unique_ptr<clang::ASTConsumer> createRewriter(const rewrite_request &Request,
                                                   const Arguments &Args,
                                                   clang::CompilerInstance &Compiler,
                                                   Reading &Result);

} // namespace profrewrite

#endif
