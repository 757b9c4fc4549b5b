#include "features/sampling/libraries.h"

#include <fcntl.h>
#include <limits.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/strings.h"
#include "base/text.h"
#include "support/loader.h"

static const struct library *_Atomic libraries;
static char executable[PATH_MAX] LARGE_DATA;

/* Where the loader cannot be asked, as before glibc 2.35 or in a static program, the files that
 * were there at the start. */
static struct early_mapping {
  struct mapping mapping;
  const struct early_mapping *next;
} const *early_mappings;

static void copy_build_id(const char *notes, size_t size, char *hex) {
  for (const char *next = notes; next + sizeof(ElfW(Nhdr)) <= notes + size;) {
    const ElfW(Nhdr) *note = (const ElfW(Nhdr) *)next;
    const char *name = (const char *)(note + 1), *id = name + (note->n_namesz + 3) / 4 * 4;
    next = id + (note->n_descsz + 3) / 4 * 4;
    if (note->n_type != NT_GNU_BUILD_ID || note->n_descsz > LONGEST_BUILD_ID ||
        next > notes + size || !string_equals(name, "GNU"))
      continue;
    for (size_t i = 0; i < note->n_descsz; i++)
      string_copy(hex + 2 * i, spell_hex_byte((unsigned char)id[i]).text, 2);
  }
}

static void read_build_id(const struct mapping *mapping, char *hex) {
  size_t count;
  const ElfW(Phdr) *segments = library_segments(mapping->start, &count);
  for (size_t i = 0; i < count; i++)
    if (segments[i].p_type == PT_NOTE)
      copy_build_id((const char *)(mapping->bias + segments[i].p_vaddr), segments[i].p_memsz, hex);
}

/* Before glibc 2.34, threads start in a library of their own. */
static bool is_libc(const char *path) {
  return string_contains(path, "/libc.so") || string_contains(path, "/libpthread.so");
}

static bool is_profilers(const char *path) {
  static const char *const names[] = {"/libprofrt.so", "/libprofpreload.so", "/libprofheap.so",
                                      "/libprofnvtx.so", "/libprofkokkos.so"};
  for (size_t i = 0; i < LENGTH_OF(names); i++)
    if (string_contains(path, names[i])) return true;
  return false;
}

/* A library that was rebuilt and loaded again under its old name has another build id. */
static const struct library *library_for(const struct mapping *mapping, const char *name) {
  char build_id[sizeof((struct library *)0)->build_id] = "";
  read_build_id(mapping, build_id);
  if (!*name) name = executable;
  uint64_t hash = string_hash(name) + string_hash(build_id);
  for (const struct library *known = libraries; known; known = known->next)
    if (known->name_hash == hash) return known;

  bool is_relative = name[0] != '/' && string_contains(name, "/");
  struct library *library =
      memory_permanent(sizeof *library + string_size(name) + (is_relative ? PATH_MAX : 0));
  if (!library) return NULL;
  long folder_size = is_relative ? syscall(SYS_getcwd, library->path, (long)PATH_MAX) : 0;
  if (folder_size > 0) library->path[folder_size - 1] = '/';
  string_copy(library->path + (folder_size > 0 ? folder_size : 0), name, string_size(name));
  string_copy(library->build_id, build_id, sizeof build_id);
  library->name_hash = hash;
  library->role = is_libc(name)                            ? LIBRARY_LIBC
                  : string_equals(name, "linux-vdso.so.1") ? LIBRARY_VDSO
                  : is_profilers(name)                     ? LIBRARY_PROFILER
                                                           : LIBRARY_OTHER;
  library->next = libraries;
  while (!atomic_compare_exchange_weak(&libraries, &library->next, library)) {}
  return library;
}

static bool holds(const struct mapping *mapping, uintptr_t address) {
  return address >= mapping->start && address < mapping->end;
}

bool libraries_find(uintptr_t address, struct mapping *mapping) {
  struct loaded_library found;
  if (holds(mapping, address)) return mapping->library;
  for (const struct early_mapping *early = early_mappings; early; early = early->next)
    if (holds(&early->mapping, address)) return (*mapping = early->mapping).library;
  if (!loader_find_in_use((const void *)address, &found)) return false;
  *mapping =
      (struct mapping){found.start, found.end, found.entry->l_addr, found.eh_frame_header, NULL};
  return (mapping->library = library_for(mapping, found.entry->l_name));
}

static int note_early_mapping(struct dl_phdr_info *loaded, size_t size, void *unused) {
  (void)size, (void)unused;
  struct early_mapping *early = memory_permanent(sizeof *early);
  if (!early) return 1;
  struct loaded_library found;
  library_describe(loaded->dlpi_addr, loaded->dlpi_phdr, loaded->dlpi_phnum, &found);
  struct mapping mapping = {found.start, found.end, loaded->dlpi_addr, found.eh_frame_header, NULL};
  mapping.library = library_for(&mapping, loaded->dlpi_name);
  *early = (struct early_mapping){mapping, early_mappings};
  early_mappings = early;
  return 0;
}

void libraries_start(void) {
  syscall(SYS_readlinkat, (long)AT_FDCWD, "/proc/self/exe", executable, sizeof executable - 1);
  if (!loader_library_at((const void *)libraries_start)) dl_iterate_phdr(note_early_mapping, NULL);
}
