// Changes to the text of files. Every line keeps its number.
#ifndef PROFREWRITE_REWRITE_EDITS_H
#define PROFREWRITE_REWRITE_EDITS_H

#include <map>
#include <set>
#include <string>
#include <tuple>

#include "clang/Basic/SourceManager.h"

namespace profrewrite {

/// Where a token is written. It is the same for each inclusion of a header, each use of a macro
/// and each instance of a template.
using Spelling = std::pair<const clang::FileEntry *, unsigned>;

std::string asStringLiteral(llvm::StringRef Text);

/// Each location is that of a token. A change that is made twice counts once.
class Edits {
public:
  Edits(const clang::SourceManager &Sources, const clang::LangOptions &Language, bool MainFileOnly)
      : Sources(Sources), Language(Language), MainFileOnly(MainFileOnly) {}

  Spelling spellingOf(clang::SourceLocation Token) const;
  llvm::StringRef textOf(clang::SourceLocation Token) const;
  bool canChange(clang::SourceLocation Token) const;
  bool isReplaced(clang::SourceLocation Token) const;

  void insertBefore(clang::SourceLocation Token, const std::string &Text);
  void insertAfter(clang::SourceLocation Token, const std::string &Text);
  void replace(clang::SourceLocation Token, const std::string &Text);
  void blankOut(clang::SourceLocation First, clang::SourceLocation Last);

  /// Those with changes, each by one of its inclusions.
  std::vector<clang::FileID> files() const;
  /// Each change that moves the columns of the text after it.
  std::vector<clang::SourceLocation> movingChanges() const;
  std::string apply(clang::FileID File) const;

private:
  /// The order of changes at one offset.
  enum Rank { AfterToken, BeforeToken, InPlace };
  struct Change {
    unsigned Offset;
    Rank Order;
    unsigned Size;
    std::string Text;

    bool operator<(const Change &Other) const {
      return std::tie(Offset, Order, Other.Size, Text) <
             std::tie(Other.Offset, Other.Order, Size, Other.Text);
    }
  };
  struct ChangedFile {
    clang::FileID Inclusion;
    std::set<Change> Changes;
  };

  void add(clang::SourceLocation Token, Change Relative);

  const clang::SourceManager &Sources;
  const clang::LangOptions &Language;
  const bool MainFileOnly;
  std::map<const clang::FileEntry *, ChangedFile> Files;
};

} // namespace profrewrite

#endif
