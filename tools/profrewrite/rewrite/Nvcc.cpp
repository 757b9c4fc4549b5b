#include "rewrite/Nvcc.h"

#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Lex/Preprocessor.h"

#include "select/Headers.h"

using namespace clang;

namespace profrewrite {
namespace {

/// The program's own files see __NVCC__. Other headers must not, since they take it to mean that
/// nvcc's built-in functions are there.
class NvccMacro : public PPCallbacks {
public:
  explicit NvccMacro(Preprocessor &Macros) : Macros(Macros) {}

  void FileChanged(SourceLocation Start, FileChangeReason, SrcMgr::CharacteristicKind,
                   FileID) override {
    IdentifierInfo *Name = Macros.getIdentifierInfo("__NVCC__");
    const SourceManager &Sources = Macros.getSourceManager();
    if (!isInSystemHeader(Sources, Start) && !isInCudaToolkit(Sources, Start)) {
      if (Hidden) Macros.appendDefMacroDirective(Name, std::exchange(Hidden, nullptr), Start);
    } else if (MacroInfo *Definition = Macros.getMacroInfo(Name)) {
      Hidden = Definition;
      Macros.appendMacroDirective(Name, new (Macros.getPreprocessorAllocator())
                                            UndefMacroDirective(Start));
    }
  }

private:
  Preprocessor &Macros;
  MacroInfo *Hidden = nullptr;
};

// Clang has these only for the device. Those that a newer libc has too are templates, which
// conflict with nothing.
std::string hostFunctions() {
  std::string Text;
  for (const std::string Name : {"min", "max"}) {
    auto Declare = [&](const std::string &Prefix, const std::string &First,
                       const std::string &Second, const std::string &Result) {
      Text += (Twine(Result) + " " + Prefix + Name + "(" + First + ", " + Second + ");\n").str();
    };
    for (auto [Narrow, Wide] : {std::pair{"int", "unsigned"},
                                {"long", "unsigned long"},
                                {"long long", "unsigned long long"},
                                {"float", "double"}}) {
      Declare("", Narrow, Narrow, Narrow);
      Declare("", Narrow, Wide, Wide);
      Declare("", Wide, Narrow, Wide);
      Declare("", Wide, Wide, Wide);
    }
    for (auto [Prefix, Type] :
         {std::pair{"u", "unsigned"}, {"ll", "long long"}, {"ull", "unsigned long long"}})
      Declare(Prefix, Type, Type, Type);
  }
  auto Template = [&](const Twine &Declaration) {
    Text += ("template <int = 0> " + Declaration + ";\n").str();
  };
  for (const char *Name : {"rsqrt", "rcbrt", "sinpi", "cospi", "erfinv", "erfcinv", "erfcx",
                           "normcdf", "normcdfinv"}) {
    Template(Twine("double ") + Name + "(double)");
    Template(Twine("float ") + Name + "(float)");
    Template(Twine("float ") + Name + "f(float)");
  }
  Template("void sincospi(double, double *, double *)");
  Template("void sincospi(float, float *, float *)");
  Template("void sincospif(float, float *, float *)");
  Template("void sincos(float, float *, float *)");
  return Text;
}

bool isExtended(const CXXRecordDecl &Closure) {
  const auto *Device = Closure.getLambdaCallOperator()->getAttr<CUDADeviceAttr>();
  return Device && !Device->isImplicit();
}

// Returns whether it has come to `Wanted`.
bool countExtendedLambdas(const Stmt &Code, const CXXRecordDecl &Wanted, unsigned &Count) {
  if (const auto *Lambda = dyn_cast<LambdaExpr>(&Code);
      Lambda && isExtended(*Lambda->getLambdaClass())) {
    Count++;
    return Lambda->getLambdaClass() == &Wanted;
  }
  return llvm::any_of(Code.children(), [&](const Stmt *Part) {
    return Part && countExtendedLambdas(*Part, Wanted, Count);
  });
}

} // namespace

void readAsNvccDoes(Preprocessor &Macros) {
  Macros.addPPCallbacks(std::make_unique<NvccMacro>(Macros));
  Macros.setPredefines(Macros.getPredefines() + hostFunctions());
}

std::optional<ExtendedLambda> asExtendedLambda(const NamedDecl &Closure) {
  const auto *Class = dyn_cast<CXXRecordDecl>(&Closure);
  if (!Class || !Class->isLambda() || !isExtended(*Class)) return std::nullopt;
  const DeclContext *Scope = Class->getParentFunctionOrMethod();
  while (Scope && isLambdaCallOperator(Scope))
    Scope = cast<Decl>(Scope)->getParentFunctionOrMethod();
  ExtendedLambda Found{dyn_cast_or_null<FunctionDecl>(Scope), 0};
  if (!Found.Function || !Found.Function->getBody() ||
      !countExtendedLambdas(*Found.Function->getBody(), *Class, Found.Number))
    return std::nullopt;
  return Found;
}

} // namespace profrewrite
