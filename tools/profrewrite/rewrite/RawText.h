// The program's text as it is written, with the parts that Clang never parsed.
#ifndef PROFREWRITE_REWRITE_RAWTEXT_H
#define PROFREWRITE_REWRITE_RAWTEXT_H

#include "rewrite/Unit.h"

namespace profrewrite {

bool isOurAnnotation(llvm::StringRef Literal);

/// An index outside the file gives an empty token.
class RawTokens {
public:
  struct Entry {
    llvm::StringRef Text;
    clang::SourceLocation Location;
    long Directive = -1; ///< The index of its #
    long Enclosing = -1; ///< The index of the ( or [ that is open; for a closing one, its partner
    long Block = -1;     ///< The same for braces outside directives
    long Closing = -1;   ///< For a (, a [ or a {, the index of its partner
  };

  RawTokens(const Unit &Source, clang::FileID File);

  long size() const { return static_cast<long>(Entries.size()); }
  Entry operator[](long Index) const {
    return Index >= 0 && Index < size() ? Entries[Index] : Entry();
  }

  bool match(long Index, std::initializer_list<llvm::StringRef> Texts) const {
    return llvm::all_of(Texts, [&](llvm::StringRef Text) { return (*this)[Index++].Text == Text; });
  }

  /// The first and last tokens to remove, if an annotation of ours has its name at `Name`.
  std::optional<std::pair<long, long>> annotationAt(long Name) const;

private:
  std::vector<Entry> Entries;
};

/// gcc warns of our annotations, and rejects some places for them.
void removeAnnotations(const Unit &Source, clang::FileID File);

} // namespace profrewrite

#endif
