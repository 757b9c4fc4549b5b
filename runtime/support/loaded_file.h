/* Reads the dynamic tables of an executable or a library, where the loader has mapped them. Pure
 * functions; the caller keeps the file from being unloaded. */
#ifndef PROF_SUPPORT_LOADED_FILE_H
#define PROF_SUPPORT_LOADED_FILE_H

#include <link.h>

#include "base/compiler.h"

struct relocations {
  const ElfW(Rela) * first, *end;
};

struct loaded_file {
  uintptr_t bias, start, end;
  uintptr_t protected_start, protected_end; /* PT_GNU_RELRO */
  const ElfW(Sym) * symbols;
  const char *strings;
  const uint32_t *gnu_hash, *old_hash; /* either may be NULL */
  struct relocations call_relocations, other_relocations;
};

struct loaded_file loaded_file_of(const struct dl_phdr_info *info);

/* The address of a function that the file exports, or 0. */
uintptr_t loaded_file_function(const struct loaded_file *file, const char *name);

/* The name of another file's symbol, if the relocation asks for just its address; else NULL. */
const char *loaded_file_import(const struct loaded_file *file, const ElfW(Rela) * relocation);

#endif
