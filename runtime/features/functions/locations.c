/* tools/symbolize describes the request and the reply. Both are fields that end in a NUL. */
#include "features/functions/locations.h"

#include <string.h>

#include "base/sort.h"
#include "base/words.h"
#include "features/functions/symbolizer.h"

enum { MOST_INLINED = 1024 };

struct search {
  struct function_table *table;
  const struct stack_node *nodes;
  uint32_t *order; /* of the frames to look up, by library and address */
  size_t count;
  struct symbolizer_run run;
};

static int by_place(uint32_t a, uint32_t b, const void *context) {
  const struct stack_node *nodes = context;
  int order = compare_u64((uintptr_t)nodes[a].entry.library, (uintptr_t)nodes[b].entry.library);
  return order ? order : compare_u64(nodes[a].entry.address, nodes[b].entry.address);
}

static const struct stack_entry *entry_at(const struct search *search, size_t i) {
  return &search->nodes[search->order[i]].entry;
}
static bool is_new_library(const struct search *search, size_t i) {
  return !i || entry_at(search, i)->library != entry_at(search, i - 1)->library;
}
static bool is_new_address(const struct search *search, size_t i) {
  return !i || by_place(search->order[i - 1], search->order[i], search->nodes);
}

static void write_field(struct text *out, const char *field) {
  text_bytes(out, field, strlen(field) + 1);
}

static void write_request(struct text *out, const void *context) {
  const struct search *search = context;
  for (size_t i = 0; i < search->count; i++) {
    if (is_new_library(search, i)) {
      uint64_t addresses = 1;
      for (size_t later = i + 1; later < search->count && !is_new_library(search, later); later++)
        addresses += is_new_address(search, later);
      write_field(out, entry_at(search, i)->library->path);
      write_field(out, entry_at(search, i)->library->build_id);
      write_field(out, spell_integer(addresses).text);
    }
    if (is_new_address(search, i))
      write_field(out, spell_integer(entry_at(search, i)->address).text);
  }
}

/* NULL for an empty field, and past the end of a reply that was cut short. */
static const char *read_field(struct search *search) {
  const char *field = search->run.reply;
  if (field >= search->run.reply_end) return NULL;
  search->run.reply += strlen(field) + 1;
  return *field ? field : NULL;
}

static uint32_t read_number(struct search *search) {
  const char *field = read_field(search);
  uint64_t number = 0;
  return field && word_to_number(word_trimmed(field), &number) ? (uint32_t)number : 0;
}

static struct location *new_location(struct function_table *table, uint32_t depth) {
  struct location *location =
      scratch_allocate(table->scratch, 1, sizeof *location + depth * sizeof(uint32_t));
  table->is_out_of_memory |= !location;
  if (location) location->depth = depth;
  return location;
}

static struct location *named_location(struct function_table *table,
                                       struct profile_function function) {
  struct location *location = function.name ? new_location(table, 1) : NULL;
  if (location) location->functions[0] = table_function(table, function, NULL);
  return location;
}

/* The offset is the function's, so that all its samples add up. NULL if memory ran out. */
static const char *name_by_offset(const char *library, uint64_t offset, struct scratch *scratch) {
  char *name = scratch_allocate(scratch, strlen(library) + sizeof "+0x" + 2 * sizeof offset, 1);
  if (!name) return NULL;
  char *next = stpcpy(stpcpy(name, library), "+0x");
  for (int shift = (63 - __builtin_clzll(offset | 1)) / 4 * 4; shift >= 0; shift -= 4)
    *next++ = "0123456789abcdef"[offset >> shift & 15];
  return name;
}

static const struct location *read_location(struct search *search, const struct stack_entry *entry,
                                            enum naming naming) {
  struct function_table *table = search->table;
  const char *file = read_field(search), *slash = strrchr(entry->library->path, '/');
  uint32_t line = read_number(search), depth = (uint32_t)min_u64(read_number(search), MOST_INLINED);
  struct profile_function function = {.library = slash ? slash + 1 : entry->library->path,
                                      .naming = naming};
  struct location *location = depth ? new_location(table, depth) : NULL;
  for (uint32_t i = 0; location && i < depth; i++) {
    const char *name = read_field(search), *symbol = read_field(search);
    function.name = name ? name : UNKNOWN_CODE_NAME;
    function.file = read_field(search);
    function.line = read_number(search);
    location->functions[i] = table_function(table, function, symbol);
  }
  if (!depth) {
    function.name =
        name_by_offset(function.library, entry->address - entry->offset, table->scratch);
    location = named_location(table, function);
  }
  if (location && line) {
    location->file = file;
    location->line = line;
  }
  return location;
}

static enum naming read_naming(struct search *search) {
  const char *field = read_field(search);
  int naming = field ? word_find(word_trimmed(field), naming_names, NAMING_COUNT) : -1;
  return naming < 0 ? NAMING_NONE : (enum naming)naming;
}

const struct location **locations_find(struct function_table *table, const struct stack_node *nodes,
                                       const bool *is_wanted, uint32_t count) {
  struct search search = {table,
                          nodes,
                          scratch_allocate(table->scratch, count, sizeof(uint32_t)),
                          0,
                          {.write_request = write_request, .context = &search}};
  const struct location **locations =
      (const struct location **)scratch_allocate(table->scratch, count, sizeof(void *));
  if (!search.order || !locations) return NULL;
  for (uint32_t i = 1; i < count; i++) {
    const struct stack_entry *entry = &nodes[i].entry;
    if (!is_wanted[i] || (entry->label && !entry->library)) continue;
    const char *name = entry->kind == ENTRY_UNKNOWN_CODE          ? UNKNOWN_CODE_NAME
                       : entry->kind == ENTRY_UNKNOWN_CALLERS     ? UNKNOWN_CALLERS_NAME
                       : entry->library->role == LIBRARY_VDSO     ? "(vDSO)"
                       : entry->library->role == LIBRARY_PROFILER ? "(profiler)"
                                                                  : NULL;
    if (name)
      locations[i] = named_location(table, (struct profile_function){.name = name});
    else
      search.order[search.count++] = i;
  }
  sort_indices(search.order, search.count, by_place, nodes);
  if (search.count) symbolizer_run(&search.run, table->scratch);

  enum naming naming = NAMING_NONE;
  for (size_t i = 0; i < search.count; i++) {
    if (is_new_library(&search, i)) naming = read_naming(&search);
    locations[search.order[i]] = is_new_address(&search, i)
                                     ? read_location(&search, entry_at(&search, i), naming)
                                     : locations[search.order[i - 1]];
    table->is_out_of_memory |= !locations[search.order[i]];
  }
  return table->is_out_of_memory ? NULL : locations;
}
