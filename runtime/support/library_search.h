/* Finds the library that holds an address where glibc has no _dl_find_object, as before 2.35.
 * Lock-free, and safe in signal handlers; may set errno. */
#ifndef PROF_SUPPORT_LIBRARY_SEARCH_H
#define PROF_SUPPORT_LIBRARY_SEARCH_H

#include <link.h>

#include "base/compiler.h"

/* struct dl_find_object, which older headers lack. */
struct loaded_library {
  uint64_t flags;
  uintptr_t start, end;
  const struct link_map *entry;
  const uint8_t *eh_frame_header;
  uint64_t reserved[15];
};

/* The program headers of the file that is mapped from `start`. There are none if it is not ELF. */
const ElfW(Phdr) * library_segments(uintptr_t start, size_t *count);

/* Fills in `start`, `end` and `eh_frame_header`. */
void library_describe(uintptr_t bias, const ElfW(Phdr) * segments, size_t count,
                      struct loaded_library *found);

/* `first` is the head of the loader's list. */
bool library_search(const struct link_map *first, uintptr_t address, struct loaded_library *found);

#endif
