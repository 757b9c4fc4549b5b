// Markers, and the calls and catch clauses that the runtime must hear of.
#ifndef PROFREWRITE_REWRITE_CALLS_H
#define PROFREWRITE_REWRITE_CALLS_H

#include "clang/AST/Expr.h"

#include "rewrite/Unit.h"
#include "select/Markers.h"

namespace profrewrite {

/// A call in a macro's definition is rewritten there, for all the uses of the macro.
class Calls {
public:
  explicit Calls(const Unit &Source) : Source(Source) {}

  /// A marker's call comes here first.
  void addStatement(const clang::Stmt &Statement, const clang::FunctionDecl &Enclosing);

  /// For an expression outside any function, which initializes a variable or a member.
  void addInitializer(const clang::Stmt &Statement);
  void addMarker(const Marker &Found);

  /// Returns the functions that hold the markers.
  std::set<const clang::FunctionDecl *> writeMarkers();
  void writeCatches();

  /// A library with no ranges of its own must still report these.
  bool hasCudaEvents() const { return HasCudaEvents; }
  bool hasSignalEvents() const { return HasSignalEvents; }

private:
  /// The first token of a function's name, and the parenthesis after it.
  struct WrittenCall {
    clang::SourceLocation Start, Parenthesis;
  };

  std::optional<WrittenCall> findText(const clang::CallExpr &Call,
                                      llvm::function_ref<bool(llvm::StringRef)> IsName) const;
  std::optional<WrittenCall> findMarkerText(const clang::CallExpr &Call) const;
  const char *obstacleTo(const clang::CallExpr &MarkerCall) const;
  bool hasDirective(const WrittenCall &Written, const clang::CallExpr &Call) const;
  void wrap(const WrittenCall &Call, llvm::StringRef Macro);
  void writeEvent(const clang::CallExpr &Call, const clang::FunctionDecl *Enclosing);

  const Unit &Source;
  std::map<const clang::CallExpr *, const clang::FunctionDecl *> EnclosingOfCandidate;
  std::map<Spelling, std::set<const clang::CallExpr *>> OtherCalls;
  std::vector<Marker> Markers;
  std::vector<const clang::CompoundStmt *> Handlers;
  bool HasCudaEvents = false, HasSignalEvents = false;
};

} // namespace profrewrite

#endif
