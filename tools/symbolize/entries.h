// Reads the attributes of one DWARF entry.
#pragma once

#include "query.h"

bool is_class_tag(int tag);
bool is_in_cpp(Dwarf_Die *die);

// These also look in the entries that this one is a copy or a definition of.
bool follow(Dwarf_Die *die, unsigned attribute, Dwarf_Die *target);
const char *linkage_name_of(Dwarf_Die *die);
struct place place_of_definition(Dwarf_Die *die);

// The entry that all the inlined and cloned copies of a function share.
Dwarf_Die origin_of(Dwarf_Die die);
// The entry that stands in the function's or the type's own scope.
Dwarf_Die declaration_of(Dwarf_Die die);

// `die` is any entry of the unit that holds the address.
struct place place_of_address(Dwarf_Die *die, uint64_t address);
