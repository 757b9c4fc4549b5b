#include "rewrite/RawText.h"

#include "clang/Basic/CharInfo.h"
#include "clang/Basic/IdentifierTable.h"
#include "clang/Lex/Lexer.h"
#include "clang/Lex/MacroInfo.h"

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

/// What a name stands for, through any number of the macros that Clang has seen.
struct Meaning {
  bool HasAnnotation = false;
  bool HasMarkerName = false; ///< In a call that has not been rewritten
  bool HasTruth = false;      ///< As the last argument of a call
};

bool isTruth(StringRef Word) { return Word == "true" || Word == "false"; }

void addMeaning(const Unit &Source, StringRef Name, std::set<StringRef> &Seen, Meaning &Found) {
  Found.HasMarkerName |= llvm::is_contained(Source.Args.Markers, Name);
  if (!Seen.insert(Name).second) return;
  for (const MacroInfo *Macro : Source.History.definitionsOf(Name)) {
    ArrayRef<Token> Body = Macro->tokens();
    for (size_t I = 0; I < Body.size(); I++) {
      if (Body[I].is(tok::string_literal) && Body[I].getLiteralData())
        Found.HasAnnotation |= isOurAnnotation({Body[I].getLiteralData(), Body[I].getLength()});
      const IdentifierInfo *Word = Body[I].getIdentifierInfo();
      if (!Word || Macro->getParameterNum(Word) >= 0) continue;
      const Token *Next = I + 1 < Body.size() ? &Body[I + 1] : nullptr;
      Found.HasTruth |= isTruth(Word->getName()) && Next && Next->is(tok::r_paren);
      if (!Next || Next->isNot(tok::l_paren) || !Source.Text.isReplaced(Next->getLocation()))
        addMeaning(Source, Word->getName(), Seen, Found);
    }
  }
}

Meaning meaningOf(const Unit &Source, StringRef Name) {
  Meaning Found;
  std::set<StringRef> Seen;
  addMeaning(Source, Name, Seen, Found);
  return Found;
}

bool endsWithTruth(const RawTokens &Tokens, long Name) {
  long Last = Tokens[Name + 1].Closing;
  return Tokens.match(Name + 1, {"("}) && Tokens.match(Last - 2, {","}) &&
         isTruth(Tokens[Last - 1].Text);
}

/// Whether the token is in the text that a #define gives, and stays a token of its own there.
bool isInReplacement(const RawTokens &Tokens, long Index) {
  long Hash = Tokens[Index].Directive, Name = Hash + 2;
  if (!Tokens.match(Hash, {"#", "define"})) return false;
  bool HasParameters =
      Tokens.match(Name + 1, {"("}) && Tokens[Name].Text.end() == Tokens[Name + 1].Text.begin();
  return Index > (HasParameters ? Tokens[Name + 1].Closing : Name) &&
         Tokens[Index - 1].Text.take_front() != "#" && Tokens[Index + 1].Text != "##";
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

std::vector<SourceLocation> findUnseenRanges(const Unit &Source, FileID File) {
  std::vector<SourceLocation> Found;
  RawTokens Tokens(Source, File);
  for (long I = 0; I < Tokens.size(); I++) {
    // A place in a hidden #define is reported only if the compiler expands that definition.
    long Directive = Tokens[I].Directive;
    if ((Directive >= 0 && !isInReplacement(Tokens, I)) ||
        !Source.History.isAlwaysSkipped(Tokens[I].Location))
      continue;
    auto Annotation = Tokens.annotationAt(I);
    Meaning Name = meaningOf(Source, Tokens[I].Text);
    // Where Clang's definition of the macro marks functions too, they have their ranges.
    bool IsMark = (Annotation || Name.HasAnnotation) &&
                  (Directive < 0 || !meaningOf(Source, Tokens[Directive + 2].Text).HasAnnotation);
    if (IsMark || (Name.HasMarkerName && (Name.HasTruth || endsWithTruth(Tokens, I))) ||
        (Source.Args.hasPatterns() && isBodyAt(Tokens, I)))
      Found.push_back(Tokens[Annotation ? Annotation->first : I].Location);
  }
  return Found;
}

} // namespace profrewrite
