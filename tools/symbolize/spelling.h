// Respells C++ names, from the demangler or from either compiler's DWARF, as the plugin spells
// labels. plugin/select/Labels.cpp is the definition.
#pragma once

#include <stdbool.h>

struct spelling {
  const char *name;       // Null if the text was not understood.
  const char *parameters; // With their parentheses. Null for a lambda.
  bool is_inexact;        // A lambda lacks its line, or an enumerator or a type its name.
};

// The text is a function's name and then its parameters, which are `(?)` if they are unknown.
struct spelling spell_function(const char *text);
struct spelling spell_symbol(const char *symbol);
