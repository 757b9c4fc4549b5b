// Walks the DWARF units that hold the addresses, once each, for their frames, lines and scopes.
#pragma once

#include "arena.h"
#include "query.h"

// A namespace, type or function. libdw cannot go from an entry to its parent.
struct scope {
  void *entry;
  int tag;
  int parent; // An index into the unit's scopes, or -1.
};

struct unit {
  struct scope *scopes; // They are in the order of the file.
  size_t count;
  bool has_types;
};

struct units {
  struct map by_handle;
};

// Gives each site its place and the entries of its frames.
void match_units(struct units *units, Dwarf *dwarf, const struct query *query);

const struct unit *unit_of(struct units *units, Dwarf_Die *die);

// Finds the scope around a namespace, type or function. Fails at the top level.
bool parent_of(struct units *units, Dwarf_Die *die, Dwarf_Die *parent);
