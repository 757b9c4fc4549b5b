// Clang's own printer changes between versions, and puts file paths into the names of lambdas and
// unnamed types. So everything that can hold a name is spelled here, in Clang's usual style.
#include "select/Labels.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace profrewrite {
namespace {

class Speller {
public:
  explicit Speller(const ASTContext &Context) : Context(Context), Policy(Context.getLangOpts()) {
    Policy.AnonymousTagLocations = false;
  }

  std::string qualifiedName(const NamedDecl &Named) {
    // All the instantiations of a lambda's call operator are the lambda.
    if (const auto *Method = dyn_cast<CXXMethodDecl>(&Named))
      if (Method->getParent()->isLambda() && Method->getOverloadedOperator() == OO_Call)
        return qualifiedName(*Method->getParent());
    return scopeOf(Named) + ownName(Named);
  }

private:
  std::string scopeOf(const Decl &Inner) {
    for (const DeclContext *Scope = Inner.getDeclContext(); Scope; Scope = Scope->getParent()) {
      const auto *Namespace = dyn_cast<NamespaceDecl>(Scope);
      if (Namespace && (Namespace->isAnonymousNamespace() || Namespace->isInline())) continue;
      if (const auto *Enum = dyn_cast<EnumDecl>(Scope); Enum && !Enum->isScoped()) continue;
      if (const auto *Named = dyn_cast<NamedDecl>(Scope)) return qualifiedName(*Named) + "::";
    }
    return "";
  }

  std::string ownName(const NamedDecl &Named) {
    if (const auto *Tag = dyn_cast<TagDecl>(&Named)) return tagName(*Tag);
    const auto *Function = dyn_cast<FunctionDecl>(&Named);
    if (!Function) return Named.getNameAsString();
    std::string Name = functionName(*Function);
    const TemplateArgumentList *Arguments = Function->getTemplateSpecializationArgs();
    if (!Arguments || isa<CXXConversionDecl>(Function)) return Name;
    return Name + (Name.back() == '<' ? " " : "") + argumentList(Arguments->asArray());
  }

  std::string functionName(const FunctionDecl &Function) {
    if (const auto *Conversion = dyn_cast<CXXConversionDecl>(&Function))
      return "operator " + type(Conversion->getConversionType());
    if (isa<CXXConstructorDecl, CXXDestructorDecl>(Function))
      return (isa<CXXDestructorDecl>(Function) ? "~" : "") +
             plainTagName(*cast<CXXMethodDecl>(Function).getParent());
    if (const IdentifierInfo *Suffix = Function.getLiteralIdentifier())
      return "operator\"\"" + Suffix->getName().str();
    return Function.getNameAsString();
  }

  std::string plainTagName(const TagDecl &Tag) {
    if (Tag.getIdentifier()) return Tag.getName().str();
    if (const TypedefNameDecl *Typedef = Tag.getTypedefNameForAnonDecl())
      return Typedef->getName().str();
    const auto *Record = dyn_cast<CXXRecordDecl>(&Tag);
    return (Record && Record->isLambda() ? "lambda" : Tag.getKindName().str()) + "@" +
           std::to_string(Context.getSourceManager().getPresumedLineNumber(Tag.getLocation()));
  }

  std::string tagName(const TagDecl &Tag) {
    const auto *Specialization = dyn_cast<ClassTemplateSpecializationDecl>(&Tag);
    if (!Specialization) return plainTagName(Tag);
    return plainTagName(Tag) + argumentList(withoutStandardDefaults(*Specialization));
  }

  // Allocators, traits and the like make the names of standard containers unreadable. They go
  // when they are the ones that the standard library would choose.
  ArrayRef<TemplateArgument> withoutStandardDefaults(const ClassTemplateSpecializationDecl &Class) {
    ArrayRef<TemplateArgument> Arguments = Class.getTemplateArgs().asArray();
    if (!Class.isInStdNamespace()) return Arguments;
    const TemplateParameterList &Parameters =
        *Class.getSpecializedTemplate()->getMostRecentDecl()->getTemplateParameters();
    while (Arguments.size() > 1 &&
           isDefault(*Parameters.getParam(Arguments.size() - 1), Arguments.back(), Arguments[0]))
      Arguments = Arguments.drop_back();
    return Arguments;
  }

  bool isDefault(const NamedDecl &Parameter, const TemplateArgument &Argument,
                 const TemplateArgument &First) {
    static constexpr llvm::StringLiteral OfFirstArgument[] = {"char_traits", "default_delete",
                                                              "equal_to", "hash", "less"};
    const auto *TypeParameter = dyn_cast<TemplateTypeParmDecl>(&Parameter);
    if (!TypeParameter || !TypeParameter->hasDefaultArgument() ||
        Argument.getKind() != TemplateArgument::Type)
      return false;
    const auto *Helper = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
        Argument.getAsType()->getAsCXXRecordDecl());
    if (!Helper || !Helper->isInStdNamespace()) return false;
    return Helper->getName() == "allocator" ||
           (llvm::is_contained(OfFirstArgument, Helper->getName()) &&
            Helper->getTemplateArgs()[0].structurallyEquals(First));
  }

  void addArguments(ArrayRef<TemplateArgument> Arguments, std::vector<std::string> &Spelled) {
    for (const TemplateArgument &Argument : Arguments) {
      if (Argument.getKind() == TemplateArgument::Pack)
        addArguments(Argument.pack_elements(), Spelled);
      else
        Spelled.push_back(argument(Argument));
    }
  }

  std::string argumentList(ArrayRef<TemplateArgument> Arguments) {
    std::vector<std::string> Spelled;
    addArguments(Arguments, Spelled);
    return "<" + llvm::join(Spelled, ", ") + ">";
  }

  std::string argument(const TemplateArgument &Argument) {
    switch (Argument.getKind()) {
    case TemplateArgument::Type:
      return type(Argument.getAsType());
    case TemplateArgument::Integral:
      return integer(Argument.getAsIntegral(), Argument.getIntegralType());
    case TemplateArgument::Declaration:
      if (const auto *Object = dyn_cast<TemplateParamObjectDecl>(Argument.getAsDecl()))
        return type(Object->getType().getUnqualifiedType()) +
               Object->getValue().getAsString(Context, Object->getType());
      return (Argument.getParamTypeForDecl()->isReferenceType() ? "" : "&") +
             qualifiedName(*Argument.getAsDecl());
    case TemplateArgument::Template:
      if (const TemplateDecl *Template = Argument.getAsTemplate().getAsTemplateDecl())
        return qualifiedName(*Template);
      break;
    default:
      break;
    }
    std::string Text;
    llvm::raw_string_ostream Out(Text);
    Argument.print(Policy, Out, /*IncludeType=*/true);
    return Out.str();
  }

  std::string integer(const llvm::APSInt &Value, QualType Type) {
    if (Type->isBooleanType()) return Value.getBoolValue() ? "true" : "false";
    if (Type->isCharType() && Value >= ' ' && Value <= '~')
      return {'\'', static_cast<char>(Value.getExtValue()), '\''};
    if (const auto *Enum = dyn_cast_or_null<EnumDecl>(Type->getAsTagDecl()))
      for (const EnumConstantDecl *Constant : Enum->enumerators())
        if (llvm::APSInt::isSameValue(Constant->getInitVal(), Value))
          return qualifiedName(*Constant);
    return llvm::toString(Value, 10);
  }

  std::string parameterList(const FunctionProtoType &Function) {
    std::vector<std::string> Parameters;
    for (QualType Parameter : Function.param_types()) Parameters.push_back(type(Parameter));
    if (Function.isVariadic()) Parameters.emplace_back("...");
    return "(" + llvm::join(Parameters, ", ") + ")" + (Function.isConst() ? " const" : "");
  }

  // As in C's syntax, `Declarator` grows outwards from where a name would stand.
  std::string type(QualType Type, const std::string &Declarator = "") {
    Type = Type.getCanonicalType();
    auto Join = [](const std::string &Left, const std::string &Right) {
      return Left + (Left.empty() || Right.empty() || Right.front() == '[' ? "" : " ") + Right;
    };
    if (const ArrayType *Array = Context.getAsArrayType(Type)) {
      const auto *Sized = dyn_cast<ConstantArrayType>(Array);
      std::string Size = Sized ? std::to_string(Sized->getSize().getZExtValue()) : "";
      return type(Array->getElementType(), Declarator + "[" + Size + "]");
    }
    if (const auto *Function = Type->getAs<FunctionProtoType>())
      return type(Function->getReturnType(), Declarator + parameterList(*Function));

    std::string Qualifiers = Type.getQualifiers().getAsString(Policy);
    if (Type->isPointerType() || Type->isReferenceType() || Type->isMemberPointerType()) {
      QualType Pointee = Type->getPointeeType();
      std::string Sign = Type->isLValueReferenceType() ? "&" : Type->isReferenceType() ? "&&" : "*";
      if (const auto *Member = Type->getAs<MemberPointerType>())
        Sign = qualifiedName(*Member->getMostRecentCXXRecordDecl()) + "::*";
      std::string Inner = Sign + Join(Qualifiers, Declarator);
      return type(Pointee,
                  Pointee->isArrayType() || Pointee->isFunctionType() ? "(" + Inner + ")" : Inner);
    }
    const TagDecl *Tag = Type->getAsTagDecl();
    std::string Name = Tag ? qualifiedName(*Tag) : Type.getUnqualifiedType().getAsString(Policy);
    return Join(Join(Qualifiers, Type->isNullPtrType() ? "std::nullptr_t" : Name), Declarator);
  }

  const ASTContext &Context;
  PrintingPolicy Policy;
};

} // namespace

std::string labelOf(const FunctionDecl &Function) {
  return Speller(Function.getASTContext()).qualifiedName(Function);
}

} // namespace profrewrite
