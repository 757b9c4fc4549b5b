// The two forms of the result: printed text, and files for the launcher to lay over the user's.
#ifndef PROFREWRITE_REWRITE_OUTPUT_H
#define PROFREWRITE_REWRITE_OUTPUT_H

#include "rewrite/Unit.h"

namespace profrewrite {

/// Whether this is text that printSource gave.
bool isRewritten(llvm::StringRef Text);

/// `Ending` is a line to add, or empty.
void printSource(const Unit &Source, llvm::StringRef Name, const std::string &Ending);

/// Writes nothing if nothing changes. See OVERLAY_ASKED. `Hidden` are places to warn of if they are
/// compiled.
llvm::Error writeOverlay(const Unit &Source, llvm::StringRef Folder, const std::string &Ending,
                         bool IsAsked, llvm::ArrayRef<clang::SourceLocation> Hidden);

/// As a compiler begins a diagnostic: "FILE:LINE:COLUMN: ".
std::string placeOf(const clang::SourceManager &Sources, clang::SourceLocation Where);

} // namespace profrewrite

#endif
