// The addresses that are asked about in one library, and what has been learnt of each. They are
// sorted, so that one pass over the symbols and one over the DWARF serve them all.
#pragma once

#include <elfutils/libdw.h>
#include <stdbool.h>
#include <stdint.h>

struct place {
  const char *file;
  int line;
};

struct function {
  const char *name, *symbol;
  const char *parameters; // Null if they are unknown, or if they cannot tell overloads apart.
  struct place place;
  bool is_openmp_body;
};

struct frame {
  Dwarf_Die die; // Zeroed if only a symbol is known.
  struct function *function;
};

struct site {
  uint64_t address;
  struct place place;
  const char *symbol;
  uint64_t symbol_start;
  unsigned symbol_rank;
  struct frame *frames; // The outermost comes first.
  size_t depth;
};

struct query {
  struct site *sites;
  size_t count;
};

struct site_range {
  struct site *begin, *end;
};

struct query query_for(const uint64_t *addresses, size_t count);

// Returns the first site at or after the address, or the end of the sites.
struct site *site_from(const struct query *query, uint64_t address);
struct site_range sites_between(const struct query *query, uint64_t low, uint64_t high);

void add_frame(struct site *site, struct frame frame);
