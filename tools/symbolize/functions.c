#include "functions.h"

#include "declarations.h"
#include "entries.h"
#include "openmp.h"
#include "symbols.h"

#include <stdlib.h>
#include <string.h>

struct namer {
  struct declarations declarations;
  struct map known; // The keys are the origins of entries, and the names of symbols.
  struct function **functions;
  size_t count;
};

// A lambda's own line is known even where its type is not described.
static const char *with_lambda_line(const char *name, int line) {
  const char *number = strrchr(name, '#');
  if (!line || !number || number - name < 6 || !starts_with(number - 6, "lambda") ||
      number[1 + strspn(number + 1, "0123456789")])
    return name;
  return JOIN(copy_of(name, number - name), "@", decimal(line));
}

static size_t count_commas(const char *text) {
  size_t count = 0;
  for (; *text; text++) count += *text == ',';
  return count;
}

// gcc's DWARF may lack template arguments that the symbol has.
static bool is_better(struct spelling declared, struct spelling demangled) {
  return !declared.is_inexact && count_commas(declared.name) >= count_commas(demangled.name);
}

// `die` may be null, and `symbol` empty.
static struct spelling spell(struct namer *namer, Dwarf_Die *die, const char *symbol, int line) {
  struct spelling best = spell_symbol(symbol);
  if (die && (!best.name || best.is_inexact)) {
    Dwarf_Die declaration = declaration_of(*die);
    bool is_full = has_full_declaration(&namer->declarations, die);
    struct spelling declared = {0};
    if (is_in_cpp(&declaration) && (is_full || !best.name))
      declared = spell_declaration(&namer->declarations, die, is_full && !best.parameters);
    if (declared.name && (!best.name || is_better(declared, best))) {
      best.name = declared.name;
      if (!best.parameters) best.parameters = declared.parameters;
    }
    if (!best.name) best.name = dwarf_diename(die);
  }
  best.name = best.name ? with_lambda_line(best.name, line) : symbol;
  return best;
}

static void name_openmp_body(struct namer *namer, struct function *body, Dwarf_Die *die,
                             const char *own_name) {
  const char *symbol = openmp_owner_symbol(own_name);
  Dwarf_Die owner;
  bool has_owner = die && (!*symbol || parent_of(namer->declarations.units, die, &owner)) &&
                   find_openmp_owner(namer->declarations.units, die, &owner);
  if (has_owner && !*symbol && linkage_name_of(&owner)) symbol = linkage_name_of(&owner);
  const char *scope = spell(namer, has_owner ? &owner : NULL, symbol, 0).name;
  body->name = JOIN(scope, *scope ? "::" : "", openmp_body_name(own_name, body->place.line));
  body->is_openmp_body = true;
}

static void name_function(struct namer *namer, struct function *function, Dwarf_Die *die) {
  const char *own_name = *function->symbol || !die ? function->symbol : dwarf_diename(die);
  if (own_name && openmp_owner_symbol(own_name)) {
    name_openmp_body(namer, function, die, own_name);
    return;
  }
  struct spelling spelling = spell(namer, die, function->symbol, function->place.line);
  function->name = spelling.name;
  function->parameters = spelling.parameters;
}

// A C library defines `__libc_malloc`, and exports it as `malloc`.
static void prefer_alias(struct function *function, const char *alias) {
  if (starts_with(function->symbol, "_Z") || function->is_openmp_body) return;
  if (strspn(alias, "_") < strspn(function->name, "_") && !starts_with(alias, "_Z"))
    function->name = function->symbol = plain_symbol(alias);
}

static struct function *add_function(struct namer *namer, const void *key) {
  struct function *function = allocate(sizeof *function);
  map_put(&namer->known, key, function);
  namer->functions = with_room(namer->functions, namer->count, sizeof(struct function *));
  return namer->functions[namer->count++] = function;
}

static struct function *function_of_symbol(struct namer *namer, const char *symbol) {
  struct function *function = map_get(&namer->known, symbol);
  if (function) return function;
  function = add_function(namer, symbol);
  function->symbol = plain_symbol(symbol);
  name_function(namer, function, NULL);
  return function;
}

// `symbol` is null for an inlined copy.
static struct function *function_of_entry(struct namer *namer, Dwarf_Die *die, const char *symbol) {
  Dwarf_Die origin = origin_of(*die);
  struct function *function = map_get(&namer->known, origin.addr);
  if (function) return function;
  function = add_function(namer, origin.addr);
  const char *linkage_name = linkage_name_of(die);
  function->symbol = plain_symbol(linkage_name ? linkage_name : symbol ? symbol : "");
  function->place = place_of_definition(die);
  Dwarf_Addr entry, base, end;
  if (!function->place.line && symbol && dwarf_ranges(die, 0, &base, &entry, &end) > 0)
    function->place = place_of_address(die, entry);
  name_function(namer, function, &origin);

  return function;
}

static void name_real_function(struct namer *namer, struct site *site) {
  if (site->depth) {
    site->frames->function = function_of_entry(namer, &site->frames->die, site->symbol);
    if (site->symbol) prefer_alias(site->frames->function, site->symbol);
  } else if (site->symbol) {
    add_frame(site, (struct frame){.function = function_of_symbol(namer, site->symbol)});
  }
}

static void name_inlined_functions(struct namer *namer, struct site *site) {
  if (!site->depth) return;
  size_t depth = 1;
  for (size_t i = 1; i < site->depth; i++) {
    struct function *function = function_of_entry(namer, &site->frames[i].die, NULL);
    // Clang wraps each OpenMP body in a second function.
    if (function->is_openmp_body && site->frames[depth - 1].function->is_openmp_body) continue;
    site->frames[depth++].function = function;
  }
  site->depth = depth;
}

static int compare_names(const void *left, const void *right) {
  return strcmp((*(struct function *const *)left)->name, (*(struct function *const *)right)->name);
}

static void tell_overloads_apart(struct function **functions, size_t count) {
  if (count) qsort(functions, count, sizeof(struct function *), compare_names);
  for (size_t first = 0, end; first < count; first = end) {
    const char *seen = NULL;
    bool is_overloaded = false;
    for (end = first; end < count && !compare_names(functions + first, functions + end); end++) {
      const char *parameters = functions[end]->parameters;
      if (seen && parameters && strcmp(seen, parameters) != 0) is_overloaded = true;
      if (parameters) seen = parameters;
    }
    for (size_t i = first; is_overloaded && i < end; i++)
      if (functions[i]->parameters)
        functions[i]->name = JOIN(functions[i]->name, functions[i]->parameters);
  }
}

void name_frames(struct units *units, const struct query *query) {
  struct namer namer = {.declarations.units = units};
  // Real functions come first, so that their inlined copies share what their symbols tell.
  for (size_t i = 0; i < query->count; i++) name_real_function(&namer, &query->sites[i]);
  for (size_t i = 0; i < query->count; i++) name_inlined_functions(&namer, &query->sites[i]);
  tell_overloads_apart(namer.functions, namer.count);
}
