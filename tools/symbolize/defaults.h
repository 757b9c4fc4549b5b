// Knows which parts of a C++ name a label leaves out. All names here are spelt as labels.
#pragma once

#include <stdbool.h>
#include <stddef.h>

struct span {
  const char *text;
  size_t length;
};

// Only DWARF says which namespaces are inline, beyond those of some well-known libraries.
void add_inline_namespace(const char *qualified_name);
void forget_inline_namespaces(void);
bool is_inline_namespace(struct span qualified_name);

// `name` starts with the template's name, and `first` is its first argument.
bool is_default_argument(const char *name, struct span argument, struct span first);

// The demangler writes `std::ostream` for a template's instance. Returns null for other names.
const char *unabbreviated(struct span name);
