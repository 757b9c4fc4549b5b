#include "rewrite/Preprocessing.h"

#include "clang/Basic/IdentifierTable.h"
#include "clang/Lex/MacroArgs.h"
#include "clang/Lex/MacroInfo.h"

#include "select/Headers.h"

using namespace clang;

namespace profrewrite {

void Preprocessing::FileChanged(SourceLocation Start, FileChangeReason Reason,
                                SrcMgr::CharacteristicKind, FileID) {
  auto [Entry, Offset] = Text.spellingOf(Start);
  // A line marker, as in preprocessed text, also enters a file, but not at its start.
  if (Reason != EnterFile || !Entry || Offset != 0) return;
  if (Histories[Entry].Inclusions++ == 0 && !isInSystemHeader(Sources, Start) &&
      !isInCudaToolkit(Sources, Start))
    OwnFiles.push_back(Sources.getFileID(Start));
}

void Preprocessing::SourceRangeSkipped(SourceRange Range, SourceLocation) {
  auto [Entry, Begin] = Text.spellingOf(Range.getBegin());
  Histories[Entry].Skipped.emplace_back(Begin, Text.spellingOf(Range.getEnd()).second);
}

bool Preprocessing::isAlwaysSkipped(SourceLocation Token) const {
  Spelling Place = Text.spellingOf(Token);
  const FileHistory &History = Histories.at(Place.first);
  return History.Inclusions == llvm::count_if(History.Skipped, [&](auto Range) {
           return Range.first <= Place.second && Place.second < Range.second;
         });
}

void Preprocessing::MacroDefined(const Token &Name, const MacroDirective *Directive) {
  Definitions[Name.getIdentifierInfo()->getName()].push_back(Directive->getMacroInfo());
}

ArrayRef<const MacroInfo *> Preprocessing::definitionsOf(StringRef Macro) const {
  auto Found = Definitions.find(Macro);
  if (Found == Definitions.end()) return {};
  return Found->second;
}

void Preprocessing::MacroExpands(const Token &, const MacroDefinition &Definition, SourceRange,
                                 const MacroArgs *Arguments) {
  const MacroInfo *Macro = Definition.getMacroInfo();
  if (!Macro || !Arguments) return;
  ArrayRef<Token> Body = Macro->tokens();
  for (size_t I = 1; I < Body.size(); I++) {
    if (Body[I - 1].isNot(tok::hash)) continue;
    auto Index = static_cast<unsigned>(Macro->getParameterNum(Body[I].getIdentifierInfo()));
    if (Index >= Arguments->getNumMacroArguments()) continue;
    for (const Token *Next = Arguments->getUnexpArgument(Index); Next->isNot(tok::eof); Next++)
      if (Next->isOneOf(tok::l_brace, tok::l_paren))
        Stringified.insert(Text.spellingOf(Next->getLocation()));
  }
}

} // namespace profrewrite
