// Walks declarations as Clang hands them over, and finds the functions and markers to instrument.
#ifndef PROFREWRITE_SELECT_FINDER_H
#define PROFREWRITE_SELECT_FINDER_H

#include "clang/AST/ASTConsumer.h"
#include "clang/AST/ASTMutationListener.h"
#include "llvm/ADT/DenseSet.h"

#include "select/Kernels.h"
#include "select/Markers.h"

namespace clang {
class Decl;
class Stmt;
} // namespace clang

namespace profrewrite {

/// Sees no template pattern, only its instantiations, and each function once.
class Finder : public clang::ASTConsumer, clang::ASTMutationListener {
public:
  Finder(Arguments Args, clang::DiagnosticsEngine &Engine)
      : Args(std::move(Args)), Report(Engine) {}

  void Initialize(clang::ASTContext &NewContext) override { Context = &NewContext; }
  bool HandleTopLevelDecl(clang::DeclGroupRef Group) override;
  void HandleInlineFunctionDefinition(clang::FunctionDecl *Function) override;
  void HandleCXXStaticMemberVarInstantiation(clang::VarDecl *Variable) override;
  void HandleTagDeclDefinition(clang::TagDecl *Tag) override;
  clang::ASTMutationListener *GetASTMutationListener() override { return this; }
  void CompletedImplicitDefinition(const clang::FunctionDecl *Function) override;
  void DeclarationMarkedUsed(const clang::Decl *Used) override;

protected:
  virtual void foundFunction(clang::FunctionDecl &Function, const Site &Where) = 0;
  virtual void foundMarker(const Marker &Found) = 0;

  /// A call that is no marker. `Where` is set if it is to have a range around it.
  virtual void foundCall(clang::CallExpr &Call, clang::FunctionDecl *Enclosing,
                         const std::optional<Site> &Where) = 0;

  /// An annotated function that is not defined here, or not yet.
  virtual void foundPrototype(clang::FunctionDecl &) {}

  /// Each part of the code that is walked, with the function that holds it, if any.
  virtual void foundStatement(clang::Stmt &, clang::FunctionDecl *) {}

  const Arguments Args;
  Reporter Report;
  KernelAddresses Kernels;
  clang::ASTContext *Context = nullptr;

private:
  void visitDecl(clang::Decl &Declaration);
  void checkAnnotations(const clang::Decl &Declaration);
  void visitFunction(clang::FunctionDecl &Function);
  void visitCode(clang::Stmt *Root, clang::FunctionDecl *Enclosing, std::vector<Marker> &Markers);
  bool isInSystemHeader(const clang::Decl &Declaration) const;

  llvm::DenseSet<const clang::FunctionDecl *> Visited;
};

} // namespace profrewrite

#endif
