// Work on the program's text as it is written, with the parts that Clang never parsed.
#ifndef PROFREWRITE_REWRITE_RAWTEXT_H
#define PROFREWRITE_REWRITE_RAWTEXT_H

#include "rewrite/Unit.h"

namespace profrewrite {

/// gcc warns of our annotations, and rejects some places for them.
void removeAnnotations(const Unit &Source, clang::FileID File);

/// What looks like a range in code that a conditional hid from Clang, and may not hide from gcc.
std::vector<clang::SourceLocation> findUnseenRanges(const Unit &Source, clang::FileID File);

} // namespace profrewrite

#endif
