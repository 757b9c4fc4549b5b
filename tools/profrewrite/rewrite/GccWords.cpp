#include "rewrite/GccWords.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

#include "rewrite/Nvcc.h"

using namespace clang;

namespace profrewrite {
namespace {

class WordWriter {
public:
  WordWriter(const ASTContext &Context, DefaultedArguments Defaulted, unsigned Depth)
      : Context(Context), Defaulted(Defaulted), Depth(Depth) {}

  void argument(const TemplateArgument &Argument) {
    switch (Argument.getKind()) {
    case TemplateArgument::Type:
      return type(Argument.getAsType());
    case TemplateArgument::Integral:
      return integer(Argument.getAsIntegral(), Argument.getIntegralType());
    case TemplateArgument::Declaration:
      if (const auto *Object = dyn_cast<TemplateParamObjectDecl>(Argument.getAsDecl()))
        return fields(Object->getValue());
      return address(*Argument.getAsDecl(), Argument.getParamTypeForDecl());
    case TemplateArgument::Template:
      if (const TemplateDecl *Template = Argument.getAsTemplate().getAsTemplateDecl())
        name(*Template);
      return;
    case TemplateArgument::Pack:
      for (const TemplateArgument &Element : Argument.pack_elements()) argument(Element);
      return;
    default:
      return;
    }
  }

  std::string Words;

private:
  void add(const Twine &Word) {
    Words += (Twine(static_cast<char>('0' + Depth)) + Word + " ").str();
  }

  void bracketed(ArrayRef<TemplateArgument> Arguments) {
    Depth++;
    for (const TemplateArgument &Argument : Arguments) argument(Argument);
    Depth--;
  }

  void bracketed(ArrayRef<QualType> Types) {
    Depth++;
    for (QualType Type : Types) type(Type);
    Depth--;
  }

  void number(const llvm::APSInt &Value) {
    std::string Text = llvm::toString(Value, 10);
    if (Value.isNegative()) add("-");
    add(StringRef(Text).ltrim('-'));
  }

  void integer(const llvm::APSInt &Value, QualType Type) {
    if (Type->isBooleanType()) return add(Value.getBoolValue() ? "true" : "false");
    if (Type->isCharType()) return character(static_cast<char>(Value.getExtValue()));
    if (const auto *Enum = dyn_cast_or_null<EnumDecl>(Type->getAsTagDecl()))
      for (const EnumConstantDecl *Constant : Enum->enumerators())
        if (llvm::APSInt::isSameValue(Constant->getInitVal(), Value))
          return add(Constant->getName());
    number(Value);
  }

  void character(char C) {
    if (llvm::isPrint(C) && !StringRef(" '\"\\").contains(C)) add("'" + Twine(C) + "'");
  }

  // A value does not know its type, and only those of an int's width are surely numbers.
  void fields(const APValue &Value) {
    if (Value.isInt() && Value.getInt().getBitWidth() >= 32) number(Value.getInt());
    for (unsigned I = 0; Value.isStruct() && I < Value.getStructNumFields(); I++)
      fields(Value.getStructField(I));
  }

  // That of a variable reads (& name).
  void address(const ValueDecl &Target, QualType Type) {
    bool HasBrackets = isa<VarDecl>(Target) && Type->isPointerType();
    Depth += HasBrackets;
    name(Target);
    Depth -= HasBrackets;
  }

  // As in <lambda(int)>. gcc keeps the names of typedefs there, so only plain types are sure.
  void lambda(const CXXRecordDecl &Closure) {
    Depth++;
    add("lambda");
    Depth++;
    if (!Closure.isGenericLambda())
      for (const ParmVarDecl *Parameter : Closure.getLambdaCallOperator()->parameters())
        if (isa<BuiltinType>(Parameter->getType().getNonReferenceType()))
          type(Parameter->getType().getNonReferenceType().getUnqualifiedType());
    Depth -= 2;
  }

  // nvcc gives gcc a wrapper in its place: WRAPPER<..., TAG<TYPE, FUNCTION, NUMBER>, ...>.
  void extendedLambda(const ExtendedLambda &Lambda) {
    Depth += 2;
    name(*Lambda.Function);
    add(Twine(Lambda.Number));
    Depth -= 2;
  }

  void name(const NamedDecl &Named) {
    if (std::optional<ExtendedLambda> Lambda = asExtendedLambda(Named))
      return extendedLambda(*Lambda);
    const DeclContext *Scope = Named.getDeclContext()->getRedeclContext();
    if (const auto *Outer = dyn_cast<NamedDecl>(Scope)) name(*Outer);
    const auto *Class = dyn_cast<CXXRecordDecl>(&Named);
    const auto *Namespace = dyn_cast<NamespaceDecl>(&Named);
    if (Class && Class->isLambda()) {
      lambda(*Class);
    } else if (Named.getIdentifier() && !(Namespace && Namespace->isInline())) {
      add(Named.getName());
    } else if (const auto *Tag = dyn_cast<TagDecl>(&Named);
               Tag && Tag->getTypedefNameForAnonDecl()) {
      add(Tag->getTypedefNameForAnonDecl()->getName());
    }
    if (const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(&Named))
      bracketed(shownArguments(*Instance));
    // Of a function around a local type, gcc may leave out the arguments that have defaults.
    if (const auto *Function = dyn_cast<FunctionDecl>(&Named);
        Function && Function->getPrimaryTemplate() && Function->getIdentifier())
      bracketed(required(Function->getTemplateSpecializationArgs()->asArray(),
                         *Function->getPrimaryTemplate()->getTemplateParameters()));
  }

  static ArrayRef<TemplateArgument> required(ArrayRef<TemplateArgument> Arguments,
                                             const TemplateParameterList &Parameters) {
    unsigned Count = Parameters.getMinRequiredArguments();
    return Count < Parameters.size() && !Parameters.getParam(Count)->isParameterPack()
               ? Arguments.take_front(Count)
               : Arguments;
  }

  // Clang tells which arguments are the default ones only by not printing them.
  ArrayRef<TemplateArgument> shownArguments(const ClassTemplateSpecializationDecl &Instance) {
    ArrayRef<TemplateArgument> All = Instance.getTemplateArgs().asArray();
    const TemplateParameterList &Parameters =
        *Instance.getSpecializedTemplate()->getMostRecentDecl()->getTemplateParameters();
    ArrayRef<TemplateArgument> Shown = required(All, Parameters);
    if (Defaulted == DefaultedArguments::Never || Shown.size() == All.size()) return Shown;
    std::string Short = printed(All, &Parameters);
    while (Shown.size() < All.size() && printed(Shown, nullptr) != Short)
      Shown = All.take_front(Shown.size() + 1);
    return Shown;
  }

  std::string printed(ArrayRef<TemplateArgument> Arguments, const TemplateParameterList *Defaults) {
    PrintingPolicy Policy = Context.getPrintingPolicy();
    Policy.AlwaysIncludeTypeForTemplateArgument = true;
    std::string Text;
    llvm::raw_string_ostream Out(Text);
    printTemplateArgumentList(Out, Arguments, Policy, Defaults);
    return Out.str();
  }

  void builtin(const BuiltinType &Type) {
    StringRef Name = Type.getName(Context.getPrintingPolicy());
    Name = llvm::StringSwitch<StringRef>(Name)
               .Case("short", "short int")
               .Case("long", "long int")
               .Case("long long", "long long int")
               .Case("unsigned short", "short unsigned int")
               .Case("unsigned long", "long unsigned int")
               .Case("unsigned long long", "long long unsigned int")
               .Case("unsigned __int128", "__int128 unsigned")
               .Default(Type.isNullPtrType() ? "nullptr_t" : Name);
    for (; !Name.empty(); Name = Name.split(' ').second) add(Name.split(' ').first);
  }

  void qualifiers(QualType Type) {
    if (Type.isConstQualified()) add("const");
    if (Type.isVolatileQualified()) add("volatile");
  }

  void type(QualType Type) {
    Type = Type.getCanonicalType();
    if (const ArrayType *Array = Context.getAsArrayType(Type)) {
      type(Context.getBaseElementType(Array));
      for (; Array; Array = Context.getAsArrayType(Array->getElementType()))
        if (const auto *Sized = dyn_cast<ConstantArrayType>(Array))
          add(Twine(Sized->getSize().getZExtValue()));
    } else if (const auto *Function = Type->getAs<FunctionProtoType>()) {
      type(Function->getReturnType());
      bracketed(Function->getParamTypes());
    } else if (QualType Pointee = Type->getPointeeType(); !Pointee.isNull()) {
      type(Pointee);
      // The sign for these stands in the middle.
      if (Pointee->isArrayType() || Pointee->isFunctionType()) return;
      add(Type->isReferenceType() ? "&" : "*");
      if (Type->isRValueReferenceType()) add("&");
      qualifiers(Type);
    } else {
      qualifiers(Type);
      if (const TagDecl *Tag = Type->getAsTagDecl()) name(*Tag);
      if (const auto *Builtin = Type->getAs<BuiltinType>()) builtin(*Builtin);
    }
  }

  const ASTContext &Context;
  const DefaultedArguments Defaulted;
  unsigned Depth;
};

} // namespace

std::string gccWordsFor(const TemplateArgument &Argument, const ASTContext &Context,
                        DefaultedArguments Defaulted, unsigned Depth) {
  WordWriter Writer(Context, Defaulted, Depth);
  Writer.argument(Argument);
  return Writer.Words;
}

} // namespace profrewrite
