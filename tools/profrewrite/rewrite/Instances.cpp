#include "rewrite/Instances.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MD5.h"

#include "rewrite/Edits.h"
#include "rewrite/GccWords.h"

using namespace clang;

namespace profrewrite {
namespace {

/// Something that varies between instances: how the body can name it, and what it is in one.
struct Variable {
  std::string Name;
  TemplateArgument Value;
  bool IsConstant;
};

void addParameters(const FunctionDecl &Function, std::vector<Variable> &Variables) {
  const FunctionDecl *Pattern = Function.getTemplateInstantiationPattern();
  const TemplateArgumentList *Arguments = Function.getTemplateSpecializationArgs();
  if (!Pattern || !Arguments || !Pattern->getDescribedFunctionTemplate()) return;
  unsigned Index = 0;
  bool HasAuto = false;
  for (const NamedDecl *Parameter :
       *Pattern->getDescribedFunctionTemplate()->getTemplateParameters()) {
    const TemplateArgument &Value = Arguments->get(Index++);
    std::string Name = Parameter->getNameAsString(),
                Dots = Parameter->isParameterPack() ? "..." : "";
    if (Parameter->isImplicit())
      HasAuto = true;
    else if (!Name.empty() && isa<TemplateTypeParmDecl>(Parameter))
      Variables.push_back({Name + Dots, Value, false});
    else if (!Name.empty() && isa<NonTypeTemplateParmDecl>(Parameter))
      Variables.push_back(
          {("::prof_rewritten::Constant<decltype(" + Twine(Name) + "), " + Name + ">" + Dots).str(),
           Value, true});
  }
  // All the instances of a generic lambda have one label.
  if (!HasAuto || isLambdaCallOperator(&Function)) return;
  for (auto [Written, Actual] : llvm::zip(Pattern->parameters(), Function.parameters())) {
    if (Written->isParameterPack()) break;
    if (Written->getIdentifier())
      Variables.push_back({"decltype(" + Written->getNameAsString() + ")",
                           TemplateArgument(Actual->getType()), false});
  }
}

// A member can name its class, which holds the arguments of all the classes around it.
std::vector<Variable> variablesOf(const FunctionDecl &Instance) {
  std::vector<Variable> Variables;
  for (const DeclContext *Scope = &Instance; Scope;) {
    const auto *Function = dyn_cast<FunctionDecl>(Scope);
    if (Function) addParameters(*Function, Variables);
    if (const auto *Class = dyn_cast<CXXRecordDecl>(Scope);
        Class && Class->getIdentifier() && !Class->isLocalClass()) {
      QualType Type = Class->getASTContext().getTypeDeclType(static_cast<const TypeDecl *>(Class));
      // With its keyword, since a variable may have the same name.
      Variables.push_back({Class->getKindName().str() + " " + Class->getNameAsString(),
                           TemplateArgument(Type), false});
      break;
    }
    Scope = Function && Function->getFriendObjectKind() && !isa<CXXMethodDecl>(Function)
                ? Scope->getLexicalParent()
                : Scope->getParent();
  }
  return Variables;
}

std::string typesOf(const FunctionDecl &Instance) {
  std::vector<std::string> Types;
  for (const Variable &Next : variablesOf(Instance))
    Types.push_back("::prof_rewritten::Argument<" + Next.Name + ">");
  return llvm::join(Types, ", ");
}

std::string keyOf(const FunctionDecl &Instance, DefaultedArguments Defaulted) {
  std::string Key;
  for (const Variable &Next : variablesOf(Instance)) {
    Key += "0Argument ";
    for (const TemplateArgument &Value : Next.Value.getKind() == TemplateArgument::Pack
                                             ? Next.Value.pack_elements()
                                             : ArrayRef<TemplateArgument>(Next.Value))
      Key += (Next.IsConstant ? "1Constant " : "") +
             gccWordsFor(Value, Instance.getASTContext(), Defaulted, Next.IsConstant ? 2 : 1);
  }
  return Key;
}

/// For each key, the labels of the instances that have it. One that is no range has an empty label.
using Table = std::map<std::string, std::set<std::string>>;

Table tableOf(const Instances &All, DefaultedArguments Defaulted, bool CanTellApart) {
  Table Labels;
  for (const auto &[Instance, Range] : All)
    Labels[CanTellApart ? keyOf(*Instance, Defaulted) : ""].insert(Range ? Range->Label : "");
  return Labels;
}

std::string oneLabelFor(std::set<std::string> Labels, SourceLocation Where, Reporter &Report) {
  if (Labels.size() == 1) return *Labels.begin();
  size_t Others = Labels.size() - 1;
  Labels.erase("");
  std::string Shared = *Labels.begin() + " and " + std::to_string(Others) + " more";
  Report.warning(Where, "functions that are made from this text share the row '" + Shared +
                            "', since rewritten code cannot tell them apart");
  return Shared;
}

// The first key whose words are all present wins, so the longest come first.
std::string encode(const Table &Labels, SourceLocation Where, Reporter &Report) {
  std::vector<Table::const_iterator> Rows;
  for (auto Row = Labels.begin(); Row != Labels.end(); ++Row) Rows.push_back(Row);
  std::sort(Rows.begin(), Rows.end(), [](auto Left, auto Right) {
    return llvm::count(Left->first, ' ') > llvm::count(Right->first, ' ');
  });
  std::string Text;
  for (auto Row : Rows) Text += Row->first + '\0' + oneLabelFor(Row->second, Where, Report) + '\0';
  return Text;
}

// The instances of a generic lambda itself have one label.
bool isInInstance(const FunctionDecl &Function) {
  for (const DeclContext *Scope = &Function; Scope; Scope = Scope->getParent())
    if (const auto *Next = dyn_cast<FunctionDecl>(Scope);
        Next && !isLambdaCallOperator(Next) && Next->isTemplateInstantiation())
      return true;
  return false;
}

std::string siteArguments(StringRef Labels, unsigned Flags) {
  std::string Arguments = asStringLiteral(Labels) + ", " + std::to_string(Flags);
  return Arguments + ", 0x" + llvm::utohexstr(llvm::MD5Hash(Arguments));
}

} // namespace

Labelling labellingOf(const Instances &All, const std::string &Otherwise, SourceLocation Where,
                      Reporter &Report) {
  const FunctionDecl &First = *All.begin()->first;
  std::string Types = typesOf(First);
  // gcc may make instances that Clang has not, so even a single one needs a table.
  bool MayHaveOthers = isInInstance(First);
  bool CanTellApart =
      First.getASTContext().getLangOpts().CPlusPlus11 && !Types.empty() &&
      llvm::all_of(All, [&](const auto &Next) { return typesOf(*Next.first) == Types; }) &&
      (MayHaveOthers || tableOf(All, {}, false)[""].size() > 1);

  Table Labels = tableOf(All, DefaultedArguments::IfChanged, CanTellApart);
  if (!CanTellApart) return {oneLabelFor(Labels.begin()->second, Where, Report), ""};
  // gcc recognises more defaults than Clang does.
  for (const auto &Row : tableOf(All, DefaultedArguments::Never, true))
    if (Row.second.size() == 1) Labels.insert(Row);
  if (!Otherwise.empty()) Labels.insert({"0Argument ", {Otherwise}});
  return {encode(Labels, Where, Report), Types};
}

std::string rangeFor(const Instances &All, const std::string &Otherwise, SourceLocation Where,
                     Reporter &Report) {
  unsigned Flags = 0;
  for (const auto &[Instance, Range] : All)
    if (Range) Flags |= Range->Flags;
  auto [Labels, Types] = labellingOf(All, Otherwise, Where, Report);
  if (Types.empty()) return "PROF_REWRITTEN_RANGE(" + siteArguments(Labels, Flags) + ")";
  return "PROF_REWRITTEN_INSTANCE(" + siteArguments(Labels, Flags) + ", " + Types + ")";
}

} // namespace profrewrite
