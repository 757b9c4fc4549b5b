#include "openmp.h"

#include "entries.h"

#include <dwarf.h>
#include <stdlib.h>
#include <string.h>

#define GCC_MARK "._omp_fn."

const char *openmp_owner_symbol(const char *symbol) {
  const char *mark = strstr(symbol, GCC_MARK);
  if (!mark) mark = strstr(symbol, ".omp_outlined");
  if (!mark) mark = strstr(symbol, ".omp_task_entry");
  return mark ? copy_of(symbol, mark - symbol) : NULL;
}

const char *openmp_body_name(const char *symbol, int line) {
  if (line) return JOIN("omp_region@", decimal(line));
  const char *mark = strstr(symbol, GCC_MARK);
  if (!mark) return "omp_region";
  return JOIN("omp_region#", decimal(strtol(mark + strlen(GCC_MARK), NULL, 10) % 1000000 + 1));
}

static bool can_own(Dwarf_Die *function) {
  const char *name = dwarf_diename(function);
  return name && !openmp_owner_symbol(name) && !dwarf_hasattr(function, DW_AT_declaration);
}

// Older Clangs record no owner. It is the last function that is defined above the body in its
// file, not counting those that are local to another, since they may have ended by then.
static bool find_by_line(struct units *units, Dwarf_Die *body, Dwarf_Die *owner) {
  struct place wanted = place_of_definition(body);
  const struct unit *unit = unit_of(units, body);
  int best = 0;
  for (size_t i = 0; wanted.file && i < unit->count; i++) {
    Dwarf_Die die = {.addr = unit->scopes[i].entry, .cu = body->cu}, outer;
    int line;
    if (unit->scopes[i].tag != DW_TAG_subprogram || !can_own(&die) ||
        dwarf_decl_line(&die, &line) || line > wanted.line || line < best)
      continue;
    // The instances of a template share a line, and each comes before its own bodies.
    if (line == best && die.addr > body->addr) continue;
    const char *file = place_of_definition(&die).file;
    bool is_local = false;
    for (outer = declaration_of(die); parent_of(units, &outer, &outer);)
      is_local |= dwarf_tag(&outer) == DW_TAG_subprogram;
    if (is_local || !file || strcmp(file, wanted.file) != 0) continue;
    best = line;
    *owner = die;
  }
  return best;
}

bool find_openmp_owner(struct units *units, Dwarf_Die *body, Dwarf_Die *owner) {
  // gcc nests a body in its owner.
  for (*owner = *body; parent_of(units, owner, owner);)
    if (dwarf_tag(owner) == DW_TAG_subprogram && can_own(owner)) return true;
  return find_by_line(units, body, owner);
}
