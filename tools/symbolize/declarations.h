// Builds a C++ function's name from its DWARF scopes and types. Unlike a linkage name, these have
// the lines of lambdas and the names of enumerators, and gcc gives them for local functions too.
#pragma once

#include "spelling.h"
#include "units.h"

struct declarations {
  struct units *units;
  struct map names, types;
  int nesting, steps_left;
};

struct spelling spell_declaration(struct declarations *all, Dwarf_Die *function,
                                  bool with_parameters);

// With -g1 or -gline-tables-only there are no scopes or types to build a name from.
bool has_full_declaration(struct declarations *all, Dwarf_Die *function);
