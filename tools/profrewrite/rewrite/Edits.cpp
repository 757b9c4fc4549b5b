#include "rewrite/Edits.h"

#include "clang/Basic/CharInfo.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace profrewrite {

// All in ASCII, for any input character set, and with no trigraph.
std::string asStringLiteral(StringRef Text) {
  std::string Literal = "\"";
  for (unsigned char C : Text) {
    if (C == '"' || C == '\\' || C == '?')
      Literal += {'\\', static_cast<char>(C)};
    else if (llvm::isPrint(static_cast<char>(C)))
      Literal += static_cast<char>(C);
    else
      Literal += {'\\', llvm::hexdigit(C >> 6), llvm::hexdigit(C >> 3 & 7), llvm::hexdigit(C & 7)};
  }
  return Literal + '"';
}

Spelling Edits::spellingOf(SourceLocation Token) const {
  auto [File, Offset] = Sources.getDecomposedSpellingLoc(Token);
  return {Sources.getFileEntryForID(File), Offset};
}

StringRef Edits::textOf(SourceLocation Token) const {
  Token = Sources.getSpellingLoc(Token);
  return {Sources.getCharacterData(Token), Lexer::MeasureTokenLength(Token, Sources, Language)};
}

bool Edits::canChange(SourceLocation Token) const {
  const FileEntry *File = Token.isValid() ? spellingOf(Token).first : nullptr;
  return File && (!MainFileOnly || File == Sources.getFileEntryForID(Sources.getMainFileID()));
}

bool Edits::isReplaced(SourceLocation Token) const {
  Spelling Place = spellingOf(Token);
  auto Found = Files.find(Place.first);
  return Found != Files.end() && llvm::any_of(Found->second.Changes, [&](const Change &Next) {
           return Next.Offset == Place.second && Next.Order == InPlace;
         });
}

void Edits::add(SourceLocation Token, Change Relative) {
  if (!canChange(Token)) return;
  auto [Entry, Offset] = spellingOf(Token);
  Relative.Offset += Offset;
  // A name must not run into its neighbours.
  if (isAsciiIdentifierContinue(Relative.Text.front())) Relative.Text.insert(0, " ");
  if (isAsciiIdentifierContinue(Relative.Text.back())) Relative.Text += ' ';
  ChangedFile &File = Files[Entry];
  File.Inclusion = Sources.getFileID(Sources.getSpellingLoc(Token));
  File.Changes.insert(std::move(Relative));
}

void Edits::insertBefore(SourceLocation Token, const std::string &Text) {
  add(Token, {0, BeforeToken, 0, Text});
}

void Edits::insertAfter(SourceLocation Token, const std::string &Text) {
  add(Token, {static_cast<unsigned>(textOf(Token).size()), AfterToken, 0, Text});
}

void Edits::replace(SourceLocation Token, const std::string &Text) {
  add(Token, {0, InPlace, static_cast<unsigned>(textOf(Token).size()), Text});
}

void Edits::blankOut(SourceLocation First, SourceLocation Last) {
  if (!canChange(First) || !canChange(Last)) return;
  auto From = Sources.getDecomposedSpellingLoc(First), To = Sources.getDecomposedSpellingLoc(Last);
  if (From.first != To.first || From.second > To.second) return;
  std::string Text(textOf(First).begin(), textOf(Last).end());
  auto EndsLine = [&](size_t I) { return Text[I] == '\n' || Text[I] == '\r'; };
  for (size_t I = 0; I < Text.size(); I++)
    if (!EndsLine(I) && !(Text[I] == '\\' && EndsLine(I + 1))) Text[I] = ' ';
  add(First, {0, InPlace, static_cast<unsigned>(Text.size()), Text});
}

std::vector<FileID> Edits::files() const {
  std::vector<FileID> Result;
  Result.reserve(Files.size());
  for (const auto &[Entry, File] : Files) Result.push_back(File.Inclusion);
  return Result;
}

std::vector<SourceLocation> Edits::movingChanges() const {
  std::vector<SourceLocation> Places;
  for (const auto &[Entry, File] : Files) {
    StringRef Text = Sources.getBufferData(File.Inclusion);
    for (const Change &Next : File.Changes)
      if (Next.Text.size() != Next.Size &&
          !Text.substr(Next.Offset + Next.Size).split('\n').first.trim().empty())
        Places.push_back(Sources.getComposedLoc(File.Inclusion, Next.Offset));
  }
  return Places;
}

std::string Edits::apply(FileID File) const {
  StringRef Original = Sources.getBufferData(File);
  auto Found = Files.find(Sources.getFileEntryForID(File));
  if (Found == Files.end()) return Original.str();
  std::string Result;
  unsigned Done = 0;
  for (const Change &Next : Found->second.Changes) {
    if (Next.Offset < Done) continue; // inside text that has been blanked out
    Result += Original.slice(Done, Next.Offset);
    Result += Next.Text;
    Done = Next.Offset + Next.Size;
  }
  return Result + Original.drop_front(Done).str();
}

} // namespace profrewrite
