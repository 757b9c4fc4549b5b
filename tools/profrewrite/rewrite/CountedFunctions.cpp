#include "rewrite/CountedFunctions.h"

#include "clang/AST/Decl.h"
#include "clang/AST/Mangle.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MD5.h"

#include "rewrite/Edits.h"

using namespace clang;

namespace profrewrite {

// gcc numbers lambdas and local classes in its own way, so their symbols are not known.
static std::string symbolLiteralOf(const FunctionDecl *Function) {
  if (!Function || Function->isInvalidDecl() || Function->getParentFunctionOrMethod()) return "0";
  return asStringLiteral(ASTNameGenerator(Function->getASTContext()).getName(Function));
}

std::string CountedFunctions::add(const Labelling &Names, const Site &Where,
                                  const FunctionDecl *Function) {
  std::string Labels = asStringLiteral(Names.Labels);
  std::string Place = asStringLiteral(Where.File) + ", " + std::to_string(Where.Line);
  if (!Names.Types.empty()) {
    std::string Arguments = Labels + ", " + Place;
    return "PROF_REWRITTEN_TALLY_INSTANCE(" + Arguments + ", 0x" +
           llvm::utohexstr(llvm::MD5Hash(Arguments)) + ", " + Names.Types + ")";
  }
  Rows.push_back("{" + Labels + ", " + symbolLiteralOf(Function) + ", " + Place + "}");
  return "PROF_REWRITTEN_TALLY(" + std::to_string(Rows.size() - 1) + ")";
}

std::string CountedFunctions::table() const {
  if (Rows.empty()) return "";
  return "PROF_REWRITTEN_COUNTED(" + std::to_string(Rows.size()) + ", " + llvm::join(Rows, ", ") +
         ") ";
}

} // namespace profrewrite
