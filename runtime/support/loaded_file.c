#include "support/loaded_file.h"

#include "base/strings.h"

static uintptr_t value_of(const ElfW(Dyn) * dynamic, ElfW(Sxword) tag) {
  for (; dynamic && dynamic->d_tag != DT_NULL; dynamic++)
    if (dynamic->d_tag == tag) return dynamic->d_un.d_val;
  return 0;
}

/* The loader has added the bias already, unless the dynamic section is read-only. */
static const void *table_of(const struct loaded_file *file, const ElfW(Dyn) * dynamic,
                            ElfW(Sxword) tag) {
  uintptr_t address = value_of(dynamic, tag);
  return (const void *)(address && address < file->start ? address + file->bias : address);
}

static struct relocations relocations_at(const ElfW(Rela) * first, size_t bytes) {
  return first ? (struct relocations){first, first + bytes / sizeof *first}
               : (struct relocations){0};
}

struct loaded_file loaded_file_of(const struct dl_phdr_info *info) {
  struct loaded_file file = {.bias = info->dlpi_addr, .start = UINTPTR_MAX};
  const ElfW(Dyn) *dynamic = NULL;
  for (size_t i = 0; i < info->dlpi_phnum; i++) {
    const ElfW(Phdr) *segment = &info->dlpi_phdr[i];
    uintptr_t start = file.bias + segment->p_vaddr, end = start + segment->p_memsz;
    if (segment->p_type == PT_DYNAMIC) {
      dynamic = (const ElfW(Dyn) *)start;
    } else if (segment->p_type == PT_GNU_RELRO) {
      file.protected_start = start;
      file.protected_end = end;
    } else if (segment->p_type == PT_LOAD) {
      file.start = min_u64(file.start, start);
      file.end = max_u64(file.end, end);
    }
  }
  file.symbols = table_of(&file, dynamic, DT_SYMTAB);
  file.strings = table_of(&file, dynamic, DT_STRTAB);
  file.gnu_hash = table_of(&file, dynamic, DT_GNU_HASH);
  file.old_hash = table_of(&file, dynamic, DT_HASH);
  if (value_of(dynamic, DT_PLTREL) == DT_RELA)
    file.call_relocations =
        relocations_at(table_of(&file, dynamic, DT_JMPREL), value_of(dynamic, DT_PLTRELSZ));
  file.other_relocations =
      relocations_at(table_of(&file, dynamic, DT_RELA), value_of(dynamic, DT_RELASZ));
  return file;
}

/* The symbols, from `*first` up to the result, among which the name must be if it is exported. */
static uint32_t candidates(const struct loaded_file *file, const char *name, uint32_t *first) {
  const struct {
    uint32_t bucket_count, first_hashed, filter_words, filter_shift;
    uintptr_t filter[];
  } *table = (const void *)file->gnu_hash;
  *first = 0;
  if (!table || !table->bucket_count) return file->old_hash ? file->old_hash[1] : 0;
  const uint32_t *buckets = (const uint32_t *)(table->filter + table->filter_words);
  const uint32_t *chains = buckets + table->bucket_count;
  uint32_t hash = 5381;
  for (; *name; name++) hash = hash * 33 + (unsigned char)*name;
  uint32_t last = *first = buckets[hash % table->bucket_count];
  if (!last) return 0;
  while (!(chains[last - table->first_hashed] & 1)) last++;
  return last + 1;
}

uintptr_t loaded_file_function(const struct loaded_file *file, const char *name) {
  for (uint32_t index, end = candidates(file, name, &index); index < end; index++) {
    const ElfW(Sym) *symbol = &file->symbols[index];
    if (symbol->st_shndx != SHN_UNDEF && ELF64_ST_TYPE(symbol->st_info) == STT_FUNC &&
        string_equals(file->strings + symbol->st_name, name))
      return file->bias + symbol->st_value;
  }
  return 0;
}

const char *loaded_file_import(const struct loaded_file *file, const ElfW(Rela) * relocation) {
  size_t index = ELF64_R_SYM(relocation->r_info);
  return index && !relocation->r_addend && file->symbols[index].st_shndx == SHN_UNDEF
             ? file->strings + file->symbols[index].st_name
             : NULL;
}
