#include "entries.h"

#include "arena.h"

#include <dwarf.h>

// A corrupt file may have references that form a circle.
enum { MAX_REFERENCES = 8 };

bool is_class_tag(int tag) {
  return tag == DW_TAG_class_type || tag == DW_TAG_structure_type || tag == DW_TAG_union_type;
}

bool is_in_cpp(Dwarf_Die *die) {
  Dwarf_Die root;
  int language = dwarf_diecu(die, &root, NULL, NULL) ? dwarf_srclang(&root) : -1;
  return language == DW_LANG_C_plus_plus || language == DW_LANG_C_plus_plus_11 ||
         language == DW_LANG_C_plus_plus_14;
}

bool follow(Dwarf_Die *die, unsigned attribute, Dwarf_Die *target) {
  Dwarf_Attribute value;
  return dwarf_formref_die(dwarf_attr_integrate(die, attribute, &value), target);
}

const char *linkage_name_of(Dwarf_Die *die) {
  Dwarf_Attribute value;
  const char *name = dwarf_formstring(dwarf_attr_integrate(die, DW_AT_linkage_name, &value));
  return name ? name : dwarf_formstring(dwarf_attr_integrate(die, DW_AT_MIPS_linkage_name, &value));
}

static Dwarf_Die last_in_chain(Dwarf_Die die, unsigned attribute) {
  Dwarf_Attribute value;
  Dwarf_Die next;
  for (int i = 0;
       i < MAX_REFERENCES && dwarf_formref_die(dwarf_attr(&die, attribute, &value), &next); i++)
    die = next;
  return die;
}

Dwarf_Die origin_of(Dwarf_Die die) { return last_in_chain(die, DW_AT_abstract_origin); }

Dwarf_Die declaration_of(Dwarf_Die die) {
  return last_in_chain(last_in_chain(origin_of(die), DW_AT_signature), DW_AT_specification);
}

static const char *full_path(Dwarf_Die *root, const char *file) {
  if (!file || *file == '/') return file;
  Dwarf_Attribute value;
  const char *folder = dwarf_formstring(dwarf_attr_integrate(root, DW_AT_comp_dir, &value));
  return folder && *folder == '/' ? JOIN(folder, "/", file) : file;
}

// dwarf_decl_file() rejects file 0, which Clang uses in DWARF 5.
struct place place_of_definition(Dwarf_Die *die) {
  struct place place = {0};
  Dwarf_Attribute value;
  Dwarf_Word index;
  Dwarf_Die root;
  Dwarf_Files *files;
  if (!dwarf_decl_line(die, &place.line) &&
      !dwarf_formudata(dwarf_attr_integrate(die, DW_AT_decl_file, &value), &index) &&
      dwarf_cu_die(value.cu, &root, NULL, NULL, NULL, NULL, NULL, NULL) &&
      !dwarf_getsrcfiles(&root, &files, NULL))
    place.file = full_path(&root, dwarf_filesrc(files, index, NULL, NULL));
  return place;
}

struct place place_of_address(Dwarf_Die *die, uint64_t address) {
  struct place place = {0};
  Dwarf_Die root;
  Dwarf_Line *row = dwarf_diecu(die, &root, NULL, NULL) ? dwarf_getsrc_die(&root, address) : NULL;
  if (row && !dwarf_lineno(row, &place.line))
    place.file = full_path(&root, dwarf_linesrc(row, NULL, NULL));
  return place;
}
