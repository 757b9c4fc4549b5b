// What a path through a function knows of the conditions that the function tests.
#ifndef PROFREWRITE_SELECT_CONDITIONS_H
#define PROFREWRITE_SELECT_CONDITIONS_H

#include <map>
#include <set>
#include <vector>

#include "llvm/ADT/FoldingSet.h"

namespace clang {
class ASTContext;
class CFG;
class CFGBlock;
class Decl;
class Expr;
class Stmt;
} // namespace clang

namespace profrewrite {

class Conditions {
public:
  /// The truth of some conditions, by their number.
  using Facts = std::map<unsigned, bool>;

  Conditions(const clang::CFG &Graph, const clang::Stmt &Body,
             const std::set<const clang::Stmt *> &Markers, const clang::ASTContext &Context);

  /// Forgets what a statement makes stale, and learns a flag that it sets to a constant.
  void apply(const clang::Stmt &Statement, Facts &Known) const;

  /// Learns from taking a block's successor. Returns false if the facts rule that out.
  bool assume(const clang::CFGBlock &Block, unsigned Branch, Facts &Known) const;

private:
  struct Condition {
    std::set<const clang::Decl *> Variables;
    const clang::Decl *Flag = nullptr; ///< The variable, if it is the whole condition
    unsigned TimesTested = 0;
  };
  struct Test {
    unsigned Number;
    bool IsNegated;
  };

  bool findGuards(const clang::Stmt &Statement, const std::set<const clang::Stmt *> &Markers);
  void addGuard(const clang::Stmt &Part);
  void addTest(const clang::CFGBlock &Block, const clang::Expr *Tested);
  void addSwitch(const clang::CFGBlock &Block, const clang::Expr *Tested);
  unsigned numberOf(const llvm::FoldingSetNodeID &Shape, const clang::Expr *Tested);
  bool learn(Test Taken, bool Outcome, Facts &Known) const;
  void assign(const clang::Decl *Variable, const clang::Expr *Value, Facts &Known) const;

  const clang::ASTContext &Context;
  std::map<llvm::FoldingSetNodeID, unsigned> Numbers;
  std::vector<Condition> All;
  /// A block's tests, by the successor that each one leads to.
  std::map<const clang::CFGBlock *, std::map<unsigned, Test>> Tests;
  /// The parts of the conditions that decide whether a marker runs.
  std::set<const clang::Stmt *> Guards;
};

} // namespace profrewrite

#endif
