#include "select/Functions.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/Expr.h"
#include "clang/Basic/Builtins.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include "prof/abi.h"
#include "select/Headers.h"
#include "select/Labels.h"
#include "select/Markers.h"

using namespace clang;

namespace profrewrite {

Site siteAt(const ASTContext &Context, SourceLocation Where) {
  PresumedLoc Place = Context.getSourceManager().getPresumedLoc(Where);
  Site Result;
  if (Place.isInvalid()) return Result;
  SmallString<256> File(Place.getFilename());
  Context.getLangOpts().remapPathPrefix(File);
  Result.File = File.str().str();
  Result.Line = Place.getLine();
  return Result;
}

static void readAnnotation(const AnnotateAttr &Attribute, Annotations &Result, Reporter &Report) {
  StringRef Text = Attribute.getAnnotation();
  auto [Kind, Label] = Text.split(':');
  if (Kind.split('.').first != "prof") return;

  bool LacksLabel = Label.empty() && Text != Kind;
  if (Text == "prof.skip") {
    Result.Skips = true;
  } else if ((Kind == "prof" || Kind == "prof.nosync") && !LacksLabel) {
    Result.Selects = true;
    Result.NoSync |= Kind == "prof.nosync";
    if (!Label.empty()) Result.Label = Label.str();
  } else {
    Report.error(Attribute.getLocation(),
                 "unknown annotation '" + Text +
                     "'; the valid ones are prof, prof:LABEL, prof.nosync, prof.nosync:LABEL and "
                     "prof.skip");
  }
}

Annotations readAnnotations(const FunctionDecl &Function, Reporter &Report) {
  Annotations Result;
  // A declaration inherits the earlier ones' annotations, but its own label comes first.
  for (bool IsInherited : {true, false})
    for (const AnnotateAttr *Attribute : Function.specific_attrs<AnnotateAttr>())
      if (Attribute->isInherited() == IsInherited) readAnnotation(*Attribute, Result, Report);
  return Result;
}

void warnOfMisplacedAnnotation(const Attr &Attribute, Reporter &Report) {
  Annotations Marks;
  if (const auto *Annotation = dyn_cast<AnnotateAttr>(&Attribute))
    readAnnotation(*Annotation, Marks, Report);
  if (Marks.Selects)
    Report.warning(Attribute.getLocation(),
                   "this is not profiled: an annotation marks only a function or, after its "
                   "parameters, a lambda; put markers around other code");
}

static const char *obstacleIn(const FunctionDecl &Function) {
  if (Function.hasAttr<NakedAttr>()) return "a naked function can hold only assembly";
  if (Function.isConsteval()) return "a consteval function never runs in the program";
  if (Function.hasAttr<CUDADeviceAttr>() && !Function.hasAttr<CUDAHostAttr>())
    return "a __device__ function never runs on the host; mark the kernel instead";
  if (Function.isTrivial())
    return "a function that is defaulted, and trivial, is never called; give it a body";
  if (Function.hasAttr<AliasAttr>() || Function.hasAttr<IFuncAttr>())
    return "an alias has no body; mark the function that it stands for";
  return nullptr;
}

bool isMadeByNvcc(const FunctionDecl &Function) {
  static constexpr llvm::StringLiteral Prefixes[] = {
      "__wrapper__device_stub_", "__device_stub_", "__nv_", "____nv_", "__sti____cuda", "__cuda"};
  const IdentifierInfo *Name = Function.getIdentifier();
  return Name && llvm::any_of(Prefixes, [&](StringRef Prefix) {
           return Name->getName().take_front(Prefix.size()) == Prefix;
         });
}

// Build systems differ in how they spell a path, so any tail of the full one may match too.
bool matchesFile(const Patterns &Globs, const SourceManager &Sources, SourceLocation Where) {
  if (Globs.empty()) return false;
  PresumedLoc Place = Sources.getPresumedLoc(Where);
  if (Place.isInvalid()) return false;
  bool Matches = Globs.match(Place.getFilename());
  SmallString<256> Path(Place.getFilename());
  if (llvm::sys::fs::make_absolute(Path)) return Matches;
  llvm::sys::path::remove_dots(Path, /*remove_dot_dot=*/true);
  for (StringRef Tail = Path; !Tail.empty(); Tail = Tail.split('/').second)
    Matches |= Globs.match(Tail.str());
  return Matches;
}

static bool isOpenToPatterns(const FunctionDecl &Function, const Arguments &Args) {
  const SourceManager &Sources = Function.getASTContext().getSourceManager();
  return Args.hasPatterns() && !Function.isImplicit() &&
         !Function.hasAttr<NoInstrumentFunctionAttr>() && !isMarkerOfHeader(Function) &&
         !isInSystemHeader(Sources, Function.getLocation()) &&
         !isInCudaToolkit(Sources, Function.getLocation());
}

std::optional<Site> selectFunction(const FunctionDecl &Definition, const Arguments &Args,
                                   Reporter &Report) {
  Annotations Marks = readAnnotations(Definition, Report);
  bool IsOpen = isOpenToPatterns(Definition, Args);
  if (Marks.Skips || (!Marks.Selects && !IsOpen) || Definition.isDeleted() ||
      isMadeByNvcc(Definition))
    return std::nullopt;

  std::string Label = Marks.Label.empty() ? labelOf(Definition) : Marks.Label;
  if (const char *Obstacle = obstacleIn(Definition)) {
    if (Marks.Selects)
      Report.warning(Definition.getLocation(), "'" + Label + "' is not profiled: " + Obstacle);
    return std::nullopt;
  }
  // Every pattern is tried, so that each knows whether it has matched.
  bool ByLabel = IsOpen && Args.Functions.match(Label),
       ByFile = IsOpen && matchesFile(Args.Files, Definition.getASTContext().getSourceManager(),
                                      Definition.getLocation());
  bool IsExcluded = Args.Exclude.match(Label);
  bool IsRange = Marks.Selects || ((ByLabel || ByFile) && !IsExcluded);
  bool IsCounted = IsOpen && Args.Count.match(Label) && !IsExcluded;
  if (!IsRange && !IsCounted) return std::nullopt;

  Site Result = siteAt(Definition.getASTContext(), Definition.getLocation());
  Result.Label = Label;
  Result.IsRange = IsRange;
  Result.IsCounted = IsCounted;
  Result.Flags = Marks.NoSync ? PROF_ABI_SITE_NOSYNC : 0;
  return Result;
}

// Whether the compiler makes a plain call of it that returns once, and it is none of ours.
static bool isOrdinaryCall(const CallExpr &Call, const FunctionDecl &Callee) {
  const ASTContext &Context = Callee.getASTContext();
  const auto *Method = dyn_cast<CXXMethodDecl>(&Callee);
  const auto *Name = dyn_cast<DeclRefExpr>(Call.getCallee()->IgnoreParenImpCasts());
  unsigned Builtin = Callee.getBuiltinID();
  if (Builtin && (!Context.BuiltinInfo.isPredefinedLibFunction(Builtin) ||
                  Callee.getName() == "alloca" || Call.isEvaluatable(Context)))
    return false;
  return !Callee.isNoReturn() && !Callee.hasAttr<ReturnsTwiceAttr>() && !Callee.isConstexpr() &&
         !Callee.hasAttr<CUDAGlobalAttr>() && !isMadeByNvcc(Callee) &&
         !(Method && Method->isVirtual()) && !(Name && Name->isNonOdrUse()) &&
         Callee.getName().take_front(5) != "prof_";
}

std::string withoutTemplateArguments(const std::string &Label, const FunctionDecl &Function) {
  if (!Function.getPrimaryTemplate() || Label.empty() || Label.back() != '>') return Label;
  size_t End = Label.size();
  for (int Depth = 0; End--;)
    if (!(Depth += (Label[End] == '>') - (Label[End] == '<'))) return Label.substr(0, End);
  return Label;
}

std::optional<Site> selectCall(const CallExpr &Call, const Arguments &Args, Reporter &Report) {
  const FunctionDecl *Callee = Args.Calls.empty() ? nullptr : Call.getDirectCallee();
  if (!Callee || !Callee->getIdentifier() || !isOrdinaryCall(Call, *Callee)) return std::nullopt;
  const SourceManager &Sources = Callee->getASTContext().getSourceManager();
  SourceLocation Where = Sources.getExpansionLoc(Call.getExprLoc());
  if (isInSystemHeader(Sources, Where) || isInCudaToolkit(Sources, Where)) return std::nullopt;
  std::string Label = labelOf(*Callee);
  Annotations Marks = readAnnotations(*Callee->getMostRecentDecl(), Report);
  // Few know that such a function as cudaMalloc is often a template.
  std::string Name = withoutTemplateArguments(Label, *Callee);
  bool ByLabel = Args.Calls.match(Label), ByName = Name != Label && Args.Calls.match(Name);
  bool IsExcluded = Args.Exclude.match(Label) || (Name != Label && Args.Exclude.match(Name));
  if (!(ByLabel || ByName) || IsExcluded || Marks.Selects || Marks.Skips) return std::nullopt;
  Site Result = siteAt(Callee->getASTContext(), Where);
  Result.Label = Label;
  Result.Flags = PROF_ABI_SITE_AROUND_CALL | PROF_ABI_SITE_NOSYNC;
  return Result;
}

} // namespace profrewrite
