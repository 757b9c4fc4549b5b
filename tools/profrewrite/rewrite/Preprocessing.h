// What the preprocessor did that the AST does not show.
#ifndef PROFREWRITE_REWRITE_PREPROCESSING_H
#define PROFREWRITE_REWRITE_PREPROCESSING_H

#include "clang/Lex/MacroInfo.h"
#include "clang/Lex/PPCallbacks.h"

#include "rewrite/Edits.h"

namespace profrewrite {

class Preprocessing : public clang::PPCallbacks {
public:
  Preprocessing(const clang::SourceManager &Sources, const Edits &Text)
      : Sources(Sources), Text(Text) {}

  /// The program's own, each by one of its inclusions.
  const std::vector<clang::FileID> &files() const { return OwnFiles; }

  /// Whether a conditional left the token out each time that its file was included.
  bool isAlwaysSkipped(clang::SourceLocation Token) const;

  /// Whether a macro has made a string of this opening brace or parenthesis.
  bool isStringified(clang::SourceLocation Bracket) const {
    return Stringified.count(Text.spellingOf(Bracket));
  }

  /// All that Clang has seen, those since undefined included.
  llvm::ArrayRef<const clang::MacroInfo *> definitionsOf(llvm::StringRef Macro) const;

  void MacroDefined(const clang::Token &Name, const clang::MacroDirective *Directive) override;
  void FileChanged(clang::SourceLocation Start, FileChangeReason Reason,
                   clang::SrcMgr::CharacteristicKind, clang::FileID) override;
  void SourceRangeSkipped(clang::SourceRange Range, clang::SourceLocation) override;
  void MacroExpands(const clang::Token &, const clang::MacroDefinition &Definition,
                    clang::SourceRange, const clang::MacroArgs *Arguments) override;

private:
  struct FileHistory {
    long Inclusions = 0;
    std::vector<std::pair<unsigned, unsigned>> Skipped;
  };

  const clang::SourceManager &Sources;
  const Edits &Text;
  std::vector<clang::FileID> OwnFiles;
  std::map<const clang::FileEntry *, FileHistory> Histories;
  std::set<Spelling> Stringified;
  std::map<llvm::StringRef, std::vector<const clang::MacroInfo *>> Definitions;
};

} // namespace profrewrite

#endif
