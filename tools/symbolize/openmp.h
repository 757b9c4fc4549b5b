// Recognises the functions that compilers make of OpenMP regions and tasks.
#pragma once

#include "units.h"

// Returns the symbol of the function that the body came from, "" if the body's symbol does not
// say, or null if this is no OpenMP body.
const char *openmp_owner_symbol(const char *symbol);

// Returns a name such as `omp_region@12`. The line is 0 if it is unknown.
const char *openmp_body_name(const char *symbol, int line);

bool find_openmp_owner(struct units *units, Dwarf_Die *body, Dwarf_Die *owner);
