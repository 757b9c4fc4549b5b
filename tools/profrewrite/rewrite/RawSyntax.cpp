#include "rewrite/RawSyntax.h"

#include "clang/Basic/CharInfo.h"

using namespace clang;

namespace profrewrite {

static bool isOneOf(StringRef Text, std::initializer_list<StringRef> Words) {
  return llvm::is_contained(Words, Text);
}

bool isFunctionName(StringRef Word) {
  return isValidAsciiIdentifier(Word) &&
         !isOneOf(Word, {"if", "constexpr", "for", "while", "switch", "catch", "return", "noexcept",
                         "throw", "else", "do", "sizeof", "decltype", "requires", "annotate",
                         "__attribute__", "__launch_bounds__"});
}

long beforeArguments(const RawTokens &Tokens, long Last) {
  for (long I = Last, Depth = 0; I >= 0; I--) {
    StringRef Text = Tokens[I].Text;
    if (!Depth && Text != ">" && Text != ">>") return I;
    Depth += (Text == ">") + 2 * (Text == ">>") - (Text == "<");
  }
  return Last;
}

/// As the first brace of "Point() : X{0} {".
static bool opensInitializer(const RawTokens &Tokens, long Brace) {
  return Tokens[Brace].Text == "{" && isOneOf(Tokens[Tokens[Brace].Closing + 1].Text, {",", "{"}) &&
         isOneOf(Tokens[beforeArguments(Tokens, Brace - 1) - 1].Text, {":", ",", "::"});
}

bool endsDeclaration(const RawTokens &Tokens, long Index) {
  StringRef Text = Tokens[Index].Text;
  return Text == ";" || (isOneOf(Text, {"{", "}"}) &&
                         !opensInitializer(Tokens, Text == "{" ? Index : Tokens[Index].Block));
}

long headOf(const RawTokens &Tokens, long Last) {
  long First = Last;
  while (First > 0 && !endsDeclaration(Tokens, First - 1) &&
         Tokens[First - 1].Directive == Tokens[Last].Directive)
    First--;
  return First;
}

bool headHas(const RawTokens &Tokens, long Last, StringRef Word) {
  for (long I = headOf(Tokens, Last); I < Last; I++)
    if (Tokens[I].Text == Word) return true;
  return false;
}

/// The name whose parameters the parenthesis may open, or -1.
static long nameOfParameters(const RawTokens &Tokens, long Parenthesis) {
  for (long I = Parenthesis - 2; I >= 0 && !isOneOf(Tokens[I + 1].Text, {";", "{", "}"}) &&
                                 (Tokens[I + 1].Text != "(" || Tokens[I].Text == "operator");
       I--)
    if (Tokens[I].Text == "operator") return I;
  if (isOneOf(Tokens[Parenthesis + 1].Text, {"*", "&"})) return -1; // it groups a declarator
  long Name = beforeArguments(Tokens, Parenthesis - 1);
  StringRef Word = Tokens[Name].Text;
  // As in "int (*find(void))(int)".
  for (long I = Tokens[Name].Enclosing; Word == ")" && I >= 0 && I < Name; I++)
    if (isFunctionName(Tokens[I].Text) && isOneOf(Tokens[I + 1].Text, {"(", ")"})) return I;
  return Word == "]" || (isFunctionName(Word) && Word != "operator") ? Name : -1;
}

/// The function whose parameters and qualifiers end at `Last`, or -1.
static long nameOfSignature(const RawTokens &Tokens, long Last) {
  StringRef Text = Tokens[Last].Text;
  if (isOneOf(Text,
              {"const", "volatile", "&", "&&", "noexcept", "override", "final", "mutable", "try"}))
    return nameOfSignature(Tokens, Last - 1);
  if (Text == "]") { // a lambda with no parameters, unless it is an array's size
    StringRef Before = Tokens[Tokens[Last].Enclosing - 1].Text;
    return isFunctionName(Before) || isOneOf(Before, {"]", ")", ">"}) ? -1 : Last;
  }
  if (Text != ")" || Tokens[Last].Directive >= 0) return -1;
  long Opening = Tokens[Last].Enclosing;
  return isOneOf(Tokens[Opening - 1].Text, {"noexcept", "throw"})
             ? nameOfSignature(Tokens, Opening - 2)
             : nameOfParameters(Tokens, Opening);
}

long nameOfBody(const RawTokens &Tokens, long Brace) {
  if (Tokens[Brace].Text != "{" || opensInitializer(Tokens, Brace) ||
      headHas(Tokens, Brace, "case"))
    return -1;
  for (long I = headOf(Tokens, Brace); I < Brace; I++)
    if (isOneOf(Tokens[I].Text, {"->", ":", "requires"}) &&
        Tokens[I].Enclosing == Tokens[Brace].Enclosing)
      if (long Name = nameOfSignature(Tokens, I - 1); Name >= 0) return Name;
  return nameOfSignature(Tokens, Brace - 1);
}

SmallVector<long> namesBefore(const RawTokens &Tokens, long Last) {
  SmallVector<long> Names;
  for (long I = headOf(Tokens, Last); I < Last; I++) {
    if (Tokens[I].Enclosing != Tokens[Last].Enclosing) continue;
    if (Tokens[I].Text == ":" && !Names.empty()) break; // a constructor's initializers
    long Name = Tokens[I].Text == "(" ? nameOfParameters(Tokens, I) : -1;
    if (Name >= 0 && Tokens[Name].Text != "]") Names.push_back(Name);
  }
  return Names;
}

std::string ownName(const RawTokens &Tokens, long Name) {
  std::string Text = (Tokens[Name - 1].Text == "~" ? "~" : "") + Tokens[Name].Text.str();
  if (Text != "operator") return Text;
  for (long I = Name + 1; I < Tokens.size() && (I == Name + 1 || Tokens[I].Text != "("); I++)
    Text += (isValidAsciiIdentifier(Tokens[I].Text) ? " " : "") + Tokens[I].Text.str();
  return Text;
}

std::string writtenName(const RawTokens &Tokens, long Name) {
  long Before = Name - (Tokens[Name - 1].Text == "~" ? 2 : 1);
  long Scope = Tokens[Before].Text == "::" ? beforeArguments(Tokens, Before - 1) : -1;
  if (!isFunctionName(Tokens[Scope].Text)) return ownName(Tokens, Name);
  return writtenName(Tokens, Scope) + "::" + ownName(Tokens, Name);
}

std::string nameOfScope(const RawTokens &Tokens, long Brace, bool WithNamespaces) {
  if (!headHas(Tokens, Brace, "struct") && !headHas(Tokens, Brace, "class") &&
      !headHas(Tokens, Brace, "union") && !(WithNamespaces && headHas(Tokens, Brace, "namespace")))
    return "";
  long End = headOf(Tokens, Brace);
  while (End < Brace && Tokens[End].Text != ":" && Tokens[End].Text != "final") End++;
  std::string Name = writtenName(Tokens, beforeArguments(Tokens, End - 1));
  return Name == "namespace" ? "" : Name;
}

} // namespace profrewrite
