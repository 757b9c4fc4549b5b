/* Another thread's dlclose may free any entry of the loader's list but the one that is wanted. So
 * each is tested before it is read, and is believed only if its file agrees with it. */
#include "support/library_search.h"

#include "base/system.h"

enum { PAGE = 4096, MOST_LIBRARIES = 10000, HINTS = 1024, BYTES_PER_HINT = 16 * PAGE };

/* The entry last found for each stretch of addresses. A walk costs system calls for each entry. */
static const struct link_map *_Atomic hints[HINTS] LARGE_DATA;

/* A mapping begins with the file's header, and the program headers follow it on the same page. */
const ElfW(Phdr) * library_segments(uintptr_t start, size_t *count) {
  const ElfW(Ehdr) *header = (const ElfW(Ehdr) *)start;
  bool is_usable = header->e_ident[EI_MAG0] == ELFMAG0 && header->e_ident[EI_MAG1] == ELFMAG1 &&
                   header->e_phoff < PAGE &&
                   header->e_phoff + header->e_phnum * sizeof(ElfW(Phdr)) <= PAGE;
  *count = is_usable ? header->e_phnum : 0;
  return is_usable ? (const ElfW(Phdr) *)(start + header->e_phoff) : NULL;
}

void library_describe(uintptr_t bias, const ElfW(Phdr) * segments, size_t count,
                      struct loaded_library *found) {
  found->start = UINTPTR_MAX;
  found->end = 0;
  found->eh_frame_header = NULL;
  for (size_t i = 0; i < count; i++) {
    uintptr_t start = bias + segments[i].p_vaddr;
    if (segments[i].p_type == PT_GNU_EH_FRAME) found->eh_frame_header = (const uint8_t *)start;
    if (segments[i].p_type != PT_LOAD) continue;
    found->start = min_u64(found->start, start);
    found->end = max_u64(found->end, start + segments[i].p_memsz);
  }
}

static bool can_read(const struct link_map *entry) {
  uintptr_t first = (uintptr_t)entry, last = first + offsetof(struct link_map, l_prev);
  return first % sizeof first == 0 && system_can_read(first) &&
         (first / PAGE == last / PAGE || system_can_read(last));
}

static bool is_listed(const struct link_map *entry) {
  const struct link_map *previous = can_read(entry) ? entry->l_prev : NULL;
  return can_read(previous) && previous->l_next == entry;
}

/* A library is linked for address 0, so its header lies at its bias. */
static bool holds(const struct link_map *entry, uintptr_t address, struct loaded_library *found) {
  uintptr_t bias = entry->l_addr, dynamic = (uintptr_t)entry->l_ld;
  if (bias > address || bias % PAGE || !system_can_read(bias)) return false;
  size_t count;
  const ElfW(Phdr) *segments = library_segments(bias, &count);
  library_describe(bias, segments, count, found);
  found->entry = entry;
  return found->start == bias && address < found->end && dynamic >= bias && dynamic < found->end;
}

bool library_search(const struct link_map *first, uintptr_t address, struct loaded_library *found) {
  const struct link_map *_Atomic *hint = &hints[address / BYTES_PER_HINT % HINTS];
  const struct link_map *nearest = LOAD_RELAXED(*hint);
  if (is_listed(nearest) && holds(nearest, address, found)) return true;

  nearest = NULL;
  uintptr_t least_offset = UINTPTR_MAX;
  const struct link_map *entry = first;
  for (int count = 0; count < MOST_LIBRARIES && can_read(entry); count++, entry = entry->l_next) {
    if (address - entry->l_addr >= least_offset) continue;
    least_offset = address - entry->l_addr;
    nearest = entry;
  }
  if (!can_read(nearest) || !holds(nearest, address, found)) return false;
  STORE_RELAXED(*hint, nearest);
  return true;
}
