// Guesses at the declarations in text that has not been parsed. A long is the index of a token.
#ifndef PROFREWRITE_REWRITE_RAWSYNTAX_H
#define PROFREWRITE_REWRITE_RAWSYNTAX_H

#include "rewrite/RawText.h"

namespace profrewrite {

/// Whether the word may be the name of a function, given that a parenthesis follows.
bool isFunctionName(llvm::StringRef Word);

bool endsDeclaration(const RawTokens &Tokens, long Index);

/// The first token of the declaration or the statement that `Last` ends.
long headOf(const RawTokens &Tokens, long Last);
bool headHas(const RawTokens &Tokens, long Last, llvm::StringRef Word);

/// The token before the template arguments that end at `Last`, or `Last` if none do.
long beforeArguments(const RawTokens &Tokens, long Last);

/// If the token opens a function's body, the first of the function's name, which is the ] for a
/// lambda. Otherwise -1.
long nameOfBody(const RawTokens &Tokens, long Brace);

/// Each word that may name the function which is declared by the tokens up to `Last`.
llvm::SmallVector<long> namesBefore(const RawTokens &Tokens, long Last);

/// With a destructor's ~, and what follows `operator`.
std::string ownName(const RawTokens &Tokens, long Name);

/// With the scopes that are written before it, and without template arguments.
std::string writtenName(const RawTokens &Tokens, long Name);

/// The name of the class or the namespace that the brace opens, or none.
std::string nameOfScope(const RawTokens &Tokens, long Brace, bool WithNamespaces);

} // namespace profrewrite

#endif
