#include "rewrite/Unseen.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Lex/MacroInfo.h"

#include "rewrite/Bodies.h"
#include "rewrite/RawSyntax.h"
#include "select/Functions.h"

using namespace clang;

namespace profrewrite {
namespace {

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

// A macro may open a namespace, so the raw text does not show them all.
std::string namespacesAround(SourceLocation Place, const DeclContext &Scope,
                             const SourceManager &Sources) {
  for (const Decl *Member : Scope.decls()) {
    if (!isa<NamespaceDecl, LinkageSpecDecl>(Member) || Member->getSourceRange().isInvalid() ||
        !Sources.isPointWithin(Place, Sources.getExpansionLoc(Member->getBeginLoc()),
                               Sources.getExpansionLoc(Member->getEndLoc())))
      continue;
    const auto *Namespace = dyn_cast<NamespaceDecl>(Member);
    bool IsShown = Namespace && !Namespace->isAnonymousNamespace() && !Namespace->isInline();
    return (IsShown ? Namespace->getNameAsString() + "::" : "") +
           namespacesAround(Place, *cast<DeclContext>(Member), Sources);
  }
  return "";
}

} // namespace

void Unseen::addStatement(const Stmt &Statement, const FunctionDecl &Enclosing) {
  bool IsOnDevice = runsOnlyOnDevice(&Enclosing);
  if (const auto *Launch = dyn_cast<CUDAKernelCallExpr>(&Statement); Launch && !IsOnDevice)
    Understood.insert(Source.Text.spellingOf(Launch->getConfig()->getBeginLoc()));
  if (&Statement == Enclosing.getBody() && !Enclosing.isDefaulted() && !Enclosing.isImplicit())
    (IsOnDevice ? DeviceBodies : Understood)
        .insert(Source.Text.spellingOf(blockOf(Enclosing).getLBracLoc()));
}

bool Unseen::isMark(const RawTokens &Tokens, long Index) const {
  return (Tokens.annotationAt(Index) && Tokens[Index + 2].Text != "\"prof.skip\"") ||
         meaningOf(Source, Tokens[Index].Text).HasAnnotation;
}

void Unseen::addMarkedNames(const RawTokens &Tokens) {
  for (long I = 0; I < Tokens.size(); I++) {
    if (Tokens[I].Directive >= 0 || !isMark(Tokens, I)) continue;
    while (I < Tokens.size() && !endsDeclaration(Tokens, I)) I++;
    for (long Name : namesBefore(Tokens, I)) MarkedNames.insert(ownName(Tokens, Name));
  }
}

// Clang has not seen the body of a template that is never used, so its keywords count too.
bool Unseen::isInDeviceCode(const RawTokens &Tokens, long Index) const {
  for (long Brace = Tokens[Index].Text == "{" ? Index : Tokens[Index].Block; Brace >= 0;
       Brace = Tokens[Brace].Block)
    if (DeviceBodies.count(Source.Text.spellingOf(Tokens[Brace].Location)) ||
        headHas(Tokens, Brace, "__global__") ||
        (headHas(Tokens, Brace, "__device__") && !headHas(Tokens, Brace, "__host__")))
      return true;
  return false;
}

std::string Unseen::scopeOf(const RawTokens &Tokens, long Index) const {
  long Brace = Tokens[Index].Block;
  if (Brace < 0) return "";
  std::string Name;
  if (nameOfBody(Tokens, Brace) < 0)
    Name = nameOfScope(Tokens, Brace, Source.History.isAlwaysSkipped(Tokens[Brace].Location));
  else if (SmallVector<long> Names = namesBefore(Tokens, Brace); !Names.empty())
    Name = writtenName(Tokens, Names.front());
  return scopeOf(Tokens, Brace) + (Name.empty() ? "" : Name + "::");
}

// Where it is in doubt, the answer is yes.
bool Unseen::isAskedBody(const RawTokens &Tokens, long Brace, const ASTContext &Context) const {
  long Own = nameOfBody(Tokens, Brace);
  if (Own < 0) return false;
  SmallVector<long> Names = namesBefore(Tokens, Brace);
  if (llvm::any_of(Names, [&](long Name) { return MarkedNames.count(ownName(Tokens, Name)); }))
    return true;
  const Arguments &Args = Source.Args;
  if (!Args.hasPatterns() || isInDeviceCode(Tokens, Brace)) return false;

  SourceLocation Place = Tokens[Brace].Location;
  std::string Scope = namespacesAround(Place, *Context.getTranslationUnitDecl(), Source.Sources) +
                      scopeOf(Tokens, Brace);
  std::vector<std::string> Labels;
  for (long Name : Names) Labels.push_back(Scope + writtenName(Tokens, Name));
  if (Tokens[Own].Text == "]" || Labels.empty())
    Labels = {Scope + "lambda@" + std::to_string(Source.Sources.getPresumedLineNumber(Place))};
  bool ByFile = matchesFile(Patterns(Args.Files), Source.Sources, Place);
  return llvm::any_of(Labels, [&](const std::string &Label) {
    return (ByFile || Args.Functions.mayMatch(Label) || Args.Count.mayMatch(Label)) &&
           !Patterns(Args.Exclude).match(Label);
  });
}

static bool isUnwrittenMarker(const Unit &Source, const RawTokens &Tokens, long Index) {
  Meaning Name = meaningOf(Source, Tokens[Index].Text);
  return Name.HasMarkerName && (Name.HasTruth || endsWithTruth(Tokens, Index)) &&
         !Source.Text.isReplaced(Tokens[Index + 1].Location);
}

static bool isAskedCall(const Unit &Source, const RawTokens &Tokens, long Name) {
  long Body = Tokens[Name].Block;
  bool IsDeclared = isFunctionName(Tokens[Name - 1].Text) && Tokens[Name - 1].Directive < 0;
  bool IsCalled = Tokens[Name + 1].Text == "(" ||
                  (Tokens[Name - 1].Text == "(" && Tokens.match(Name + 1, {")", "("}));
  const Patterns &Calls = Source.Args.Calls;
  if (IsDeclared || !IsCalled || !isFunctionName(Tokens[Name].Text) ||
      (!Calls.mayMatch(writtenName(Tokens, Name)) &&
       !Calls.hasNameInAnyScope(Tokens[Name].Text.str())))
    return false;
  while (Body >= 0 && nameOfBody(Tokens, Body) < 0) Body = Tokens[Body].Block;
  return Body >= 0;
}

bool Unseen::isAskedLaunch(const RawTokens &Tokens, long Chevrons) const {
  if (Tokens[Chevrons].Text != "<<<") return false;
  long Name = beforeArguments(Tokens, Chevrons - 1);
  const Arguments &Args = Source.Args;
  std::string Label = writtenName(Tokens, Name);
  return MarkedNames.count(ownName(Tokens, Name)) || Args.Functions.mayMatch(Label) ||
         Args.Count.mayMatch(Label) || !Args.Files.empty();
}

bool Unseen::isHiddenRange(const RawTokens &Tokens, long Index, const ASTContext &Context) const {
  // A place in a hidden #define is reported only if the compiler expands that definition.
  long Directive = Tokens[Index].Directive;
  if (Directive >= 0 && !isInReplacement(Tokens, Index)) return false;
  // Where Clang's definition of the macro marks functions too, they have their ranges.
  if (isMark(Tokens, Index))
    return Directive < 0 || !meaningOf(Source, Tokens[Directive + 2].Text).HasAnnotation;
  if (isUnwrittenMarker(Source, Tokens, Index) || isAskedCall(Source, Tokens, Index) ||
      isAskedLaunch(Tokens, Index))
    return true;
  if (!isAskedBody(Tokens, Index, Context)) return false;
  // One warning is enough for a function.
  for (long I = headOf(Tokens, Index); I < Index; I++)
    if (isMark(Tokens, I)) return false;
  return true;
}

bool Unseen::isMissedRange(const RawTokens &Tokens, long Index, const ASTContext &Context) const {
  const RawTokens::Entry Next = Tokens[Index];
  if (Next.Directive >= 0) return false;
  if (Next.Text != "{")
    return (isUnwrittenMarker(Source, Tokens, Index) || isAskedCall(Source, Tokens, Index)) &&
           !isInDeviceCode(Tokens, Index);
  if (Understood.count(Source.Text.spellingOf(Next.Location)) || isInDeviceCode(Tokens, Index))
    return false;
  for (long I = headOf(Tokens, Index); I < Index; I++)
    if (isMark(Tokens, I)) return true;
  return isAskedBody(Tokens, Index, Context);
}

void Unseen::checkLaunch(const RawTokens &Tokens, long Chevrons) {
  if (Understood.count(Source.Text.spellingOf(Tokens[Chevrons].Location))) return;
  long Name = beforeArguments(Tokens, Chevrons - 1);
  std::string Label = writtenName(Tokens, Name);
  if (isInDeviceCode(Tokens, Chevrons))
    Source.Report.warning(Tokens[Name].Location,
                          "this launch of '" + Label + "' is not profiled: the device makes it");
  else
    HasMissed = true;
}

void Unseen::search(const ASTContext &Context) {
  std::vector<RawTokens> Files;
  for (FileID File : Source.History.files()) addMarkedNames(Files.emplace_back(Source, File));
  bool HasErrors = Context.getDiagnostics().hasErrorOccurred();
  for (const RawTokens &Tokens : Files) {
    for (long I = 0; I < Tokens.size(); I++) {
      if (Source.History.isAlwaysSkipped(Tokens[I].Location)) {
        auto Annotation = Tokens.annotationAt(I);
        if (isHiddenRange(Tokens, I, Context))
          Hidden.push_back(Tokens[Annotation ? Annotation->first : I].Location);
      } else if (isAskedLaunch(Tokens, I) && Tokens[I].Directive < 0) {
        checkLaunch(Tokens, I);
      } else if (HasErrors && !HasMissed) {
        HasMissed = isMissedRange(Tokens, I, Context);
      }
    }
  }
}

} // namespace profrewrite
