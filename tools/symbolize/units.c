#include "units.h"

#include "defaults.h"
#include "entries.h"

#include <dwarf.h>
#include <stdlib.h>

enum { MAX_NESTING = 1000 };

struct walk {
  struct unit *unit;
  const struct query *query; // Null if only the scopes are wanted.
};

struct position {
  int scope, nesting;
  void *caller; // The entry of the function or inlined call around, if it holds a site.
};

// Steps through the address ranges of an entry. `cursor` starts zeroed.
struct range_cursor {
  ptrdiff_t offset;
  Dwarf_Addr base;
  struct site_range held;
};

static bool next_range(Dwarf_Die *die, const struct query *query, struct range_cursor *cursor) {
  Dwarf_Addr low, high;
  while ((cursor->offset = dwarf_ranges(die, cursor->offset, &cursor->base, &low, &high)) > 0) {
    // A linker moves the code that it discards to address 0.
    if (!low) continue;
    cursor->held = sites_between(query, low, high);
    if (cursor->held.begin < cursor->held.end) return true;
  }
  return false;
}

// Several units may describe the one copy of an inline function, and the first of them wins.
static bool claim_sites(const struct query *query, Dwarf_Die *die, const void *caller) {
  bool has_claimed = false;
  for (struct range_cursor range = {0}; query && next_range(die, query, &range);)
    for (struct site *site = range.held.begin; site < range.held.end; site++)
      if ((site->depth ? site->frames[site->depth - 1].die.addr : NULL) == caller) {
        add_frame(site, (struct frame){.die = *die});
        has_claimed = true;
      }
  return has_claimed;
}

static int add_scope(struct unit *unit, Dwarf_Die *die, int tag, int parent) {
  unit->scopes = with_room(unit->scopes, unit->count, sizeof *unit->scopes);
  unit->scopes[unit->count] = (struct scope){die->addr, tag, parent};
  return (int)unit->count++;
}

static void note_if_inline(const struct unit *unit, Dwarf_Die *space, int parent) {
  const char *name = dwarf_diename(space), *outer_name = "";
  if (!name || !dwarf_hasattr(space, DW_AT_export_symbols)) return;
  for (; parent >= 0; parent = unit->scopes[parent].parent) {
    Dwarf_Die outer = {.addr = unit->scopes[parent].entry, .cu = space->cu};
    if (dwarf_diename(&outer) && !dwarf_hasattr(&outer, DW_AT_export_symbols))
      outer_name = JOIN(dwarf_diename(&outer), "::", outer_name);
  }
  add_inline_namespace(JOIN(outer_name, name));
}

// Returns whether the children matter, and moves the position to them.
static bool visit(const struct walk *walk, Dwarf_Die *die, struct position *position) {
  int tag = dwarf_tag(die);
  if (tag == DW_TAG_base_type || is_class_tag(tag)) walk->unit->has_types = true;
  if (tag == DW_TAG_lexical_block || tag == DW_TAG_module) return true;
  if (tag == DW_TAG_inlined_subroutine) {
    if (!position->caller || !claim_sites(walk->query, die, position->caller)) return false;
    position->caller = die->addr;
    return true;
  }
  if (tag == DW_TAG_subprogram)
    position->caller = claim_sites(walk->query, die, NULL) ? die->addr : NULL;
  else if (tag == DW_TAG_namespace)
    note_if_inline(walk->unit, die, position->scope);
  else if (!is_class_tag(tag) && tag != DW_TAG_enumeration_type)
    return false;
  position->scope = add_scope(walk->unit, die, tag, position->scope);
  return tag != DW_TAG_enumeration_type;
}

// Returns the zero byte that ends the children, or null. Clang writes no links to siblings, so
// without it each entry would be read again for every level above it.
static char *walk_children(const struct walk *walk, Dwarf_Die *parent, struct position position) {
  Dwarf_Die die, next;
  if (++position.nesting > MAX_NESTING || dwarf_child(parent, &die)) return NULL;
  for (;; die = next) {
    struct position inner = position;
    char *end = visit(walk, &die, &inner) ? walk_children(walk, &die, inner) : NULL;
    if (end) {
      if (!dwarf_die_addr_die(dwarf_cu_getdwarf(die.cu), end + 1, &next) || next.cu != die.cu)
        return NULL;
      if (!end[1]) return end + 1;
    } else {
      int status = dwarf_siblingof(&die, &next);
      if (status) return status > 0 ? next.addr : NULL;
    }
  }
}

static struct unit *walk_unit(struct units *units, Dwarf_Die *root, const struct query *query) {
  struct walk walk = {allocate(sizeof *walk.unit), query};
  map_put(&units->by_handle, root->cu, walk.unit);
  walk_children(&walk, root, (struct position){.scope = -1});
  return walk.unit;
}

// Returns whether the unit holds a site that no earlier unit has claimed.
static bool match_lines(Dwarf_Die *root, const struct query *query) {
  bool is_wanted = false;
  for (struct range_cursor range = {0}; next_range(root, query, &range);)
    for (struct site *site = range.held.begin; site < range.held.end; site++)
      if (!site->depth) {
        site->place = place_of_address(root, site->address);
        is_wanted = true;
      }
  return is_wanted;
}

void match_units(struct units *units, Dwarf *dwarf, const struct query *query) {
  Dwarf_Die root, split;
  uint8_t type;
  for (Dwarf_CU *unit = NULL; !dwarf_get_units(dwarf, unit, &unit, NULL, &type, &root, NULL);) {
    if (!root.addr || !match_lines(&root, query)) continue;
    bool is_split = type == DW_UT_skeleton &&
                    !dwarf_cu_info(unit, NULL, NULL, NULL, &split, NULL, NULL, NULL) && split.addr;
    walk_unit(units, is_split ? &split : &root, query);
  }
}

const struct unit *unit_of(struct units *units, Dwarf_Die *die) {
  static const struct unit empty;
  const struct unit *unit = map_get(&units->by_handle, die->cu);
  if (unit) return unit;
  // With LTO, functions are declared in other units than the ones that hold their code.
  Dwarf_Die root;
  return dwarf_diecu(die, &root, NULL, NULL) ? walk_unit(units, &root, NULL) : &empty;
}

static int compare_entries(const void *entry, const void *scope) {
  const void *other = ((const struct scope *)scope)->entry;
  return (entry > other) - (entry < other);
}

bool parent_of(struct units *units, Dwarf_Die *die, Dwarf_Die *parent) {
  const struct unit *unit = unit_of(units, die);
  if (!unit->count) return false;
  const struct scope *scope =
      bsearch(die->addr, unit->scopes, unit->count, sizeof *scope, compare_entries);
  if (!scope || scope->parent < 0) return false;
  *parent = (Dwarf_Die){.addr = unit->scopes[scope->parent].entry, .cu = die->cu};
  return true;
}
