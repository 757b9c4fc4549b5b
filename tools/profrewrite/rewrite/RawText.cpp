#include "rewrite/RawText.h"

#include "clang/Basic/CharInfo.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace profrewrite {
namespace {

bool isOurAnnotation(StringRef Literal) {
  return Literal.consume_front("\"prof") && !Literal.empty() &&
         StringRef("\":.").contains(Literal.front());
}

/// An index outside the file gives an empty token.
class RawTokens {
public:
  struct Entry {
    StringRef Text;
    SourceLocation Location;
    long Directive = -1; ///< The index of its #
    long Enclosing = -1; ///< The index of the bracket that is open; for a closing one, its partner
    long Closing = -1;   ///< For an opening bracket, the index of its partner
  };

  RawTokens(const Unit &Source, FileID File) {
    Lexer Reader(File, Source.Sources.getBufferOrFake(File), Source.Sources, Source.Language);
    long Directive = -1, Open = -1;
    Token Next;
    for (Reader.LexFromRawLexer(Next); Next.isNot(tok::eof); Reader.LexFromRawLexer(Next)) {
      if (Next.isAtStartOfLine()) Directive = Next.is(tok::hash) ? size() : -1;
      StringRef Text(Source.Sources.getCharacterData(Next.getLocation()), Next.getLength());
      // A token at the start of a continued line begins with the backslash.
      Entries.push_back({Text.ltrim("\\\r\n"), Next.getLocation(), Directive, Open});
      if (Next.isOneOf(tok::l_paren, tok::l_square)) {
        Open = size() - 1;
      } else if (Next.isOneOf(tok::r_paren, tok::r_square) && Open >= 0) {
        Entries[Open].Closing = size() - 1;
        Open = Entries[Open].Enclosing;
      }
    }
  }

  long size() const { return static_cast<long>(Entries.size()); }
  Entry operator[](long Index) const {
    return Index >= 0 && Index < size() ? Entries[Index] : Entry();
  }

  bool match(long Index, std::initializer_list<StringRef> Texts) const {
    return llvm::all_of(Texts, [&](StringRef Text) { return (*this)[Index++].Text == Text; });
  }

  /// The first and last tokens to remove, if an annotation of ours has its name at `Name`.
  std::optional<std::pair<long, long>> annotationAt(long Name) const {
    const RawTokens &Tokens = *this;
    if ((!match(Name, {"annotate", "("}) && !match(Name, {"__annotate__", "("})) ||
        !isOurAnnotation(Tokens[Name + 2].Text))
      return std::nullopt;
    long List = Tokens[Name].Enclosing, Last = Tokens[Name + 1].Closing, First = Name;
    if (match(Name - 2, {"clang", "::"})) First -= 2;
    if (match(Name - 3, {"clang", ":", ":"})) First -= 3;
    bool IsGnu = match(List - 2, {"__attribute__", "(", "("});
    if (Last < 0 || (!IsGnu && !match(List - 1, {"[", "["}))) return std::nullopt;
    if (First != List + 1 || Tokens[List - 1].Closing != Last + 2) return {{First, Last}};
    return {{List - (IsGnu ? 2 : 1), Last + 2}};
  }

private:
  std::vector<Entry> Entries;
};

bool isAnnotationMacro(StringRef Name, Preprocessor &Macros) {
  const MacroInfo *Macro = Macros.getMacroInfo(Macros.getIdentifierInfo(Name));
  return Macro && llvm::any_of(Macro->tokens(), [](const Token &Next) {
           return Next.is(tok::string_literal) && Next.getLiteralData() &&
                  isOurAnnotation({Next.getLiteralData(), Next.getLength()});
         });
}

bool isMarkerAt(const RawTokens &Tokens, long Name, const Arguments &Args) {
  return llvm::is_contained(Args.Markers, Tokens[Name].Text) && Tokens.match(Name + 1, {"("}) &&
         (Tokens.match(Name + 3, {",", "true", ")"}) ||
          Tokens.match(Name + 3, {",", "false", ")"}));
}

bool isBodyAt(const RawTokens &Tokens, long Brace) {
  static constexpr llvm::StringLiteral Qualifiers[] = {"const", "noexcept", "override", "final"};
  static constexpr llvm::StringLiteral Statements[] = {"if",     "constexpr", "for",   "while",
                                                       "switch", "catch",     "return"};
  if (Tokens[Brace].Text != "{") return false;
  long Last = Brace - 1;
  while (llvm::is_contained(Qualifiers, Tokens[Last].Text)) Last--;
  StringRef Name = Tokens[Tokens[Last].Enclosing - 1].Text;
  return Tokens[Last].Text == ")" && Tokens[Last].Directive < 0 && isValidAsciiIdentifier(Name) &&
         !llvm::is_contained(Statements, Name);
}

} // namespace

void removeAnnotations(const Unit &Source, FileID File) {
  StringRef Whole = Source.Sources.getBufferData(File);
  if (!Whole.contains("annotate")) return;
  RawTokens Tokens(Source, File);
  for (long I = 0; I < Tokens.size(); I++) {
    if (Tokens[I].Directive == I && Tokens.match(I, {"#", "pragma", "clang", "attribute"})) {
      long First = I;
      while (Tokens[I + 1].Directive == First) I++;
      Source.Text.blankOut(Tokens[First].Location, Tokens[I].Location);
    } else if (auto Range = Tokens.annotationAt(I)) {
      Source.Text.blankOut(Tokens[Range->first].Location, Tokens[Range->second].Location);
    }
  }
}

std::vector<SourceLocation> findUnseenRanges(const Unit &Source, FileID File,
                                             Preprocessor &Macros) {
  std::vector<SourceLocation> Found;
  RawTokens Tokens(Source, File);
  for (long I = 0; I < Tokens.size(); I++) {
    if (Tokens[I].Directive >= 0) continue;
    auto Annotation = Tokens.annotationAt(I);
    SourceLocation Location = Tokens[Annotation ? Annotation->first : I].Location;
    if ((Annotation || isMarkerAt(Tokens, I, Source.Args) ||
         isAnnotationMacro(Tokens[I].Text, Macros) ||
         (Source.Args.hasPatterns() && isBodyAt(Tokens, I))) &&
        Source.History.isAlwaysSkipped(Location))
      Found.push_back(Location);
  }
  return Found;
}

} // namespace profrewrite
