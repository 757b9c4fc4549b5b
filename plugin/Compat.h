// The differences between the supported versions of Clang and LLVM.
#ifndef PROFREWRITE_COMPAT_H
#define PROFREWRITE_COMPAT_H

#include "llvm/Config/llvm-config.h"

// Each template takes the one type that its comment names. They are templates so that this header
// includes neither Clang's AST nor LLVM's IR, which are slow to compile.

/// From this version a plugin registers its pass through CodeGenOptions::PassBuilderCallbacks.
/// Before it, the plugin lists itself in PassPlugins, which later versions read too early.
#define PROFREWRITE_HAS_PASS_BUILDER_CALLBACKS (LLVM_VERSION_MAJOR >= 18)

namespace profrewrite::compat {

/// clang::LangOptions
template <class LangOptions> bool isDeviceCompilation(const LangOptions &Options) {
#if LLVM_VERSION_MAJOR >= 17
  return Options.CUDAIsDevice || Options.SYCLIsDevice || Options.OpenMPIsTargetDevice;
#else
  return Options.CUDAIsDevice || Options.SYCLIsDevice || Options.OpenMPIsDevice;
#endif
}

/// clang::CompoundStmt
template <class CompoundStmt, class ASTContext, class Statements>
CompoundStmt *withStatements(const ASTContext &Context, const CompoundStmt &Old,
                             const Statements &New) {
#if LLVM_VERSION_MAJOR >= 15
  using FPOptions = decltype(Old.getStoredFPFeatures());
  return CompoundStmt::Create(Context, New,
                              Old.hasStoredFPFeatures() ? Old.getStoredFPFeatures() : FPOptions(),
                              Old.getLBracLoc(), Old.getRBracLoc());
#else
  return CompoundStmt::Create(Context, New, Old.getLBracLoc(), Old.getRBracLoc());
#endif
}

/// llvm::Function or llvm::CallBase
template <class Attribute, class Callable> void dropPurity(Callable &Callee) {
#if LLVM_VERSION_MAJOR >= 16
  Callee.removeFnAttr(Attribute::Memory);
#else
  Callee.removeFnAttr(Attribute::ReadNone);
  Callee.removeFnAttr(Attribute::ReadOnly);
#endif
}

/// Before LLVM 17, a preserve_most function also restores the register that holds its result.
constexpr bool PreserveMostCanReturn = LLVM_VERSION_MAJOR >= 17;

/// llvm::Module
template <class Module> const auto &targetTriple(const Module &M) {
#if LLVM_VERSION_MAJOR >= 21
  return M.getTargetTriple().str();
#else
  return M.getTargetTriple();
#endif
}

/// llvm::PointerType. Pointers have types up to LLVM 14, and none from 17.
template <class PointerType, class Type> PointerType *pointerTo(Type *Pointee) {
#if LLVM_VERSION_MAJOR >= 17
  return PointerType::getUnqual(Pointee->getContext());
#else
  return PointerType::getUnqual(Pointee);
#endif
}

} // namespace profrewrite::compat

#endif
