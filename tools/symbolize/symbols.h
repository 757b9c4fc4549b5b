// Finds the ELF symbol that holds each address.
#pragma once

#include "query.h"

// Each site keeps the best of its aliases, over all calls.
void match_symbols(Elf *elf, const struct query *query);

// Leaves out the version and the suffixes of a compiler's clones.
const char *plain_symbol(const char *symbol);
