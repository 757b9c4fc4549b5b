// Which headers are not the program's own.
#ifndef PROFREWRITE_SELECT_HEADERS_H
#define PROFREWRITE_SELECT_HEADERS_H

#include "clang/Basic/SourceLocation.h"

namespace clang {
class HeaderSearchOptions;
} // namespace clang

namespace profrewrite {

/// Call it before each source is parsed.
void noteSystemFolders(const clang::HeaderSearchOptions &Options);

/// As Clang's own, except that a header is not the system's just because CMake precompiles it.
bool isInSystemHeader(const clang::SourceManager &Sources, clang::SourceLocation Where);

/// nvcc includes the toolkit's headers as if they were the program's.
bool isInCudaToolkit(const clang::SourceManager &Sources, clang::SourceLocation Where);

} // namespace profrewrite

#endif
