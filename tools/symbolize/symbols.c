#include "symbols.h"

#include "arena.h"

#include <gelf.h>
#include <string.h>

// The lowest rank is the name that a user would know: exported, not reserved, and short.
static unsigned rank_of(const GElf_Sym *symbol, const char *name) {
  unsigned underscores = strspn(name, "_"), length = strcspn(name, "@");
  return (underscores << 17) + ((GELF_ST_BIND(symbol->st_info) == STB_LOCAL) << 16) + length;
}

static void offer_symbol(struct site *site, uint64_t start, const char *name, unsigned rank) {
  if (site->symbol && start < site->symbol_start) return;
  if (site->symbol && start == site->symbol_start && rank >= site->symbol_rank) return;
  site->symbol = name;
  site->symbol_start = start;
  site->symbol_rank = rank;
}

static void match_table(Elf *elf, Elf_Data *table, size_t names, const struct query *query) {
  GElf_Sym symbol;
  for (int i = 0; gelf_getsym(table, i, &symbol); i++) {
    int type = GELF_ST_TYPE(symbol.st_info);
    if (symbol.st_shndx == SHN_UNDEF || (type != STT_FUNC && type != STT_GNU_IFUNC)) continue;
    struct site_range held =
        sites_between(query, symbol.st_value, symbol.st_value + symbol.st_size);
    const char *name = held.begin < held.end ? elf_strptr(elf, names, symbol.st_name) : NULL;
    if (!name || !*name) continue;
    unsigned rank = rank_of(&symbol, name);
    for (struct site *site = held.begin; site < held.end; site++)
      offer_symbol(site, symbol.st_value, name, rank);
  }
}

void match_symbols(Elf *elf, const struct query *query) {
  for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
    GElf_Shdr header;
    if (gelf_getshdr(section, &header) &&
        (header.sh_type == SHT_SYMTAB || header.sh_type == SHT_DYNSYM))
      match_table(elf, elf_getdata(section, NULL), header.sh_link, query);
  }
}

// Other suffixes stay, since in Go, for one, dots are part of a name.
static size_t clone_suffix_length(const char *text) {
  static const char *const kinds[] = {
      ".cold",       ".isra",        ".constprop", ".part",   ".llvm", ".lto_priv",
      ".localalias", ".specialized", ".__uniq",    ".__part", ""};
  for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
    if (!starts_with(text, kinds[i])) continue;
    const char *end = text + strlen(kinds[i]);
    if (end[0] == '.' && end[1] >= '0' && end[1] <= '9') end += 1 + strspn(end + 1, "0123456789");
    if (!*end || *end == '.') return end - text;
  }
  return 0;
}

const char *plain_symbol(const char *symbol) {
  // glibc calls its own functions through aliases with this prefix.
  if (starts_with(symbol, "__GI_")) symbol += strlen("__GI_");
  if (!strpbrk(symbol, ".@")) return symbol;
  char *plain = copy_of(symbol, strcspn(symbol, "@"));
  for (char *dot = plain; (dot = strchr(dot, '.'));) {
    // The number of an OpenMP body tells it from the function's other bodies.
    bool is_openmp = dot - plain >= 7 && starts_with(dot - 7, "_omp_fn");
    size_t length = is_openmp || dot == plain ? 0 : clone_suffix_length(dot);
    if (length)
      memmove(dot, dot + length, strlen(dot + length) + 1);
    else
      dot++;
  }
  return plain;
}
