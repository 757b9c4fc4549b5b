// Which calls are markers: print("label", true) and print("label", false).
#ifndef PROFREWRITE_SELECT_MARKERS_H
#define PROFREWRITE_SELECT_MARKERS_H

#include "Arguments.h"
#include "Site.h"
#include "select/Reporter.h"

namespace clang {
class ASTContext;
class CallExpr;
class FunctionDecl;
} // namespace clang

namespace profrewrite {

struct Marker {
  clang::CallExpr *Call;
  Site Where;

  bool isEnd() const;
};

/// Whether this is one of the two functions of <prof/markers.h>.
bool isMarkerOfHeader(const clang::FunctionDecl &Function);

/// Warns of a call that is surely meant as a marker and cannot be one.
std::optional<Marker> matchMarker(clang::CallExpr &Call, bool IsResultUsed,
                                  clang::ASTContext &Context, const Arguments &Args,
                                  Reporter &Report);

} // namespace profrewrite

#endif
