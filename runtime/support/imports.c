#include "support/imports.h"

#include <errno.h>
#include <sys/auxv.h>
#include <sys/mman.h>

#include "base/standard_error.h"
#include "base/strings.h"
#include "base/system.h"
#include "support/loaded_file.h"
#include "support/loader.h"

struct search {
  struct redirection_set *set;
  bool is_in_constructor;
  bool is_past_loader; /* the files before the loader's own were all loaded at the start */
  unsigned long long loads;
  size_t position; /* in the loader's list */
};

struct definers {
  const char *name;
  size_t count;
  struct loaded_file first;
};

static int note_definer(struct dl_phdr_info *info, size_t size, void *context) {
  (void)size;
  struct definers *definers = context;
  struct loaded_file file = loaded_file_of(info);
  if (loaded_file_function(&file, definers->name) && !definers->count++) definers->first = file;
  return 0;
}

/* dlsym would not see a library that was opened with RTLD_LOCAL, and would clear dlerror. */
static void find_functions(struct redirection *redirection) {
  struct definers definers = {.name = redirection->names[0]};
  dl_iterate_phdr(note_definer, &definers);
  redirection->is_unique = definers.count == 1;
  bool has_all = definers.count;
  for (size_t i = MOST_NEEDED; i-- > 0;) {
    if (!redirection->names[i]) continue;
    uintptr_t address = has_all ? loaded_file_function(&definers.first, redirection->names[i]) : 0;
    has_all = address;
    redirection->found[i] = (any_function)address;
  }
}

/* The loader makes whole pages read-only, once it has filled in their entries. Another tool may
 * have made them writable again, and rely on that. An entry in the code itself is left alone. */
static bool store(struct redirection_set *set, const struct loaded_file *file, uintptr_t *entry,
                  any_function wrapper) {
  uintptr_t page_size = getauxval(AT_PAGESZ), page = (uintptr_t)entry & -page_size;
  bool is_protected = !system_can_write((uintptr_t)entry);
  if (is_protected &&
      (page < (file->protected_start & -page_size) || page >= (file->protected_end & -page_size) ||
       (uintptr_t)entry % sizeof *entry))
    return false;
  if (is_protected && mprotect((void *)page, page_size, PROT_READ | PROT_WRITE) != 0) {
    if (first_time(&set->has_warned))
      warn("mprotect failed with error %d, so %s", errno, set->cost_of_failure);
    return false;
  }
  __atomic_store_n(entry, (uintptr_t)wrapper, __ATOMIC_RELEASE);
  if (is_protected) mprotect((void *)page, page_size, PROT_READ);
  return true;
}

/* Until its first call, a lazy entry points to a stub in its own file. The loader will bind it to
 * the first definition, unless the file came from a dlopen, which may have given it another scope.
 */
static bool will_lead_to(const struct search *search, const struct loaded_file *file,
                         uintptr_t target, const struct redirection *redirection) {
  bool is_unbound = target >= file->start && target < file->end;
  return is_unbound && (redirection->is_unique || !search->is_past_loader);
}

static bool redirect(const struct search *search, const struct loaded_file *file, uintptr_t *entry,
                     bool is_lazy, const struct redirection *wanted) {
  uintptr_t target = __atomic_load_n(entry, __ATOMIC_RELAXED);
  if (target == (uintptr_t)wanted->wrapper) return true;
  return wanted->found[0] &&
         (target == (uintptr_t)wanted->found[0] ||
          (is_lazy && will_lead_to(search, file, target, wanted))) &&
         store(search->set, file, entry, wanted->wrapper);
}

static void redirect_in(const struct search *search, const struct loaded_file *file, bool is_lazy,
                        struct redirected_file *outcome) {
  struct relocations relocations = is_lazy ? file->call_relocations : file->other_relocations;
  for (const ElfW(Rela) *each = relocations.first; each < relocations.end; each++) {
    const char *name = loaded_file_import(file, each);
    uintptr_t *entry = (uintptr_t *)(file->bias + each->r_offset);
    for (size_t i = 0; name && i < search->set->count; i++) {
      const struct redirection *wanted = &search->set->redirections[i];
      if (!string_equals(name, wanted->names[0])) continue;
      bool is_redirected = redirect(search, file, entry, is_lazy, wanted);
      *(is_redirected ? &outcome->redirected : &outcome->missed) |= 1U << i;
    }
  }
}

static bool loader_tells_readiness(void) { return loader_library_at(&loader_state); }

/* Another thread's dlopen lists a file before it has filled in the table. Only from glibc 2.35 does
 * the loader tell when that is done. Before, the sign is its last step, which protects the table.
 */
static bool is_ready(const struct search *search, const struct loaded_file *file) {
  if (loader_tells_readiness()) return loader_library_at((const void *)file->start);
  uintptr_t page_size = getauxval(AT_PAGESZ), first_page = file->protected_start & -page_size;
  return search->is_in_constructor || first_page == (file->protected_end & -page_size) ||
         !system_can_write(first_page);
}

enum { GO_ON, ALL_DONE, NOT_READY };

static int visit(struct dl_phdr_info *info, size_t size, void *context) {
  (void)size;
  struct search *search = context;
  struct redirection_set *set = search->set;
  if (!search->position) {
    if (set->loads_done == info->dlpi_adds) return ALL_DONE;
    if (set->unloads_seen != info->dlpi_subs) set->files_done = 0;
    set->unloads_seen = info->dlpi_subs;
    for (size_t i = 0; i < set->count; i++) find_functions(&set->redirections[i]);
  }
  search->loads = info->dlpi_adds;
  search->is_past_loader |= info->dlpi_addr == loader_state->r_ldbase;
  if (search->position++ < set->files_done) return GO_ON;
  struct loaded_file file = loaded_file_of(info);
  if (search->is_past_loader && !is_ready(search, &file)) return NOT_READY;
  struct redirected_file outcome = {.path = info->dlpi_name};
  redirect_in(search, &file, true, &outcome);
  redirect_in(search, &file, false, &outcome); /* as under -fno-plt */
  if (set->file_done) set->file_done(&outcome, search->is_in_constructor);
  set->files_done++;
  return GO_ON;
}

bool imports_redirect(struct redirection_set *set, bool is_in_constructor) {
  enum { MOST_TRIES = 1000 };
  struct search search = {.set = set, .is_in_constructor = is_in_constructor};
  sigset_t signals; /* a handler that jumped out would leave the loader locked */
  system_block_signals(&signals);
  int result = dl_iterate_phdr(visit, &search);
  if (result == GO_ON) set->loads_done = search.loads;
  system_restore_signals(&signals);
  if (result == NOT_READY && (loader_tells_readiness() || ++set->tries < MOST_TRIES)) return false;
  set->tries = 0; /* a table that another tool has made writable again would never look ready */
  return true;
}
