#include "rewrite/RawText.h"

#include "clang/Lex/Lexer.h"

using namespace clang;

namespace profrewrite {

bool isOurAnnotation(StringRef Literal) {
  return Literal.consume_front("\"prof") && !Literal.empty() &&
         StringRef("\":.").contains(Literal.front());
}

RawTokens::RawTokens(const Unit &Source, FileID File) {
  Lexer Reader(File, Source.Sources.getBufferOrFake(File), Source.Sources, Source.Language);
  long Directive = -1, Open = -1, Block = -1;
  Token Next;
  for (Reader.LexFromRawLexer(Next); Next.isNot(tok::eof); Reader.LexFromRawLexer(Next)) {
    if (Next.isAtStartOfLine()) Directive = Next.is(tok::hash) ? size() : -1;
    StringRef Text(Source.Sources.getCharacterData(Next.getLocation()), Next.getLength());
    // A token at the start of a continued line begins with the backslash.
    Entries.push_back({Text.ltrim("\\\r\n"), Next.getLocation(), Directive, Open, Block});
    if (Next.isOneOf(tok::l_paren, tok::l_square)) {
      Open = size() - 1;
    } else if (Next.isOneOf(tok::r_paren, tok::r_square) && Open >= 0) {
      Entries[Open].Closing = size() - 1;
      Open = Entries[Open].Enclosing;
    } else if (Directive < 0 && Next.isOneOf(tok::l_brace, tok::r_brace)) {
      if (Next.is(tok::r_brace) && Block >= 0) Entries[Block].Closing = size() - 1;
      Block = Next.is(tok::l_brace) ? size() - 1 : (*this)[Block].Block;
    }
  }
}

std::optional<std::pair<long, long>> RawTokens::annotationAt(long Name) const {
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

} // namespace profrewrite
