#include "profile/function_table.h"

#include <string.h>

#include "base/strings.h"
#include "base/text.h"

static const char *copy_of(struct function_table *table, const char *text) {
  char *copy = text ? scratch_allocate(table->scratch, strlen(text) + 1, 1) : NULL;
  table->is_out_of_memory |= text && !copy;
  return copy ? memcpy(copy, text, strlen(text) + 1) : text;
}

struct index_entry *table_entry(struct function_table *table, struct index_entry **link,
                                const char *text, uint64_t number) {
  for (uint64_t bits = hash_mix(string_hash(text) + hash_mix(number ^ number >> 29)); *link;
       link = &(*link)->links[bits >> 63], bits <<= 1)
    if ((*link)->number == number && strcmp((*link)->text, text) == 0) return *link;
  if ((*link = scratch_allocate(table->scratch, 1, sizeof **link)))
    **link = (struct index_entry){.text = copy_of(table, text), number, PROFILE_NONE};
  table->is_out_of_memory |= !*link;
  return *link;
}

/* Returns the array with room for one more item, or NULL. */
static void *with_room(struct function_table *table, void *items, size_t count, size_t *room,
                       size_t size) {
  if (table->is_out_of_memory) return NULL;
  if (count < *room) return items;
  void *grown = scratch_allocate(table->scratch, *room = 2 * count + 64, size);
  table->is_out_of_memory = !grown;
  return grown && count ? memcpy(grown, items, count * size) : grown;
}

/* The last part of the name of a file that is no header; else NULL. */
static const char *source_name(const char *file) {
  const char *dot = file ? strrchr(file, '.') : NULL, *slash = dot ? strrchr(file, '/') : NULL;
  return !dot || dot[1] != 'c' || strcmp(dot, ".cuh") == 0 ? NULL : slash ? slash + 1 : file;
}

/* Two source files may each have a static function of one name. The later one becomes NAME (FILE).
 * One that comes with such a name, from another profile, may be the earlier one here. */
static void tell_apart(struct function_table *table, struct profile_function *function,
                       const char **symbol) {
  const char *source = source_name(function->file);
  char *name = source ? scratch_allocate(table->scratch,
                                         strlen(function->name) + strlen(source) + sizeof " ()", 1)
                      : NULL;
  if (!name) return;
  char *end = stpcpy(name, function->name), *suffix = strrchr(name, '(');
  if (suffix > name && suffix[-1] == ' ' && strncmp(suffix + 1, source, strlen(source)) == 0)
    *(end = suffix - 1) = '\0';
  const struct index_entry *entry = table_entry(table, &table->by_name, function->name = name, 0);
  const char *other = entry && entry->index != PROFILE_NONE
                          ? source_name(table->profile->functions[entry->index].file)
                          : NULL;
  if (!other || strcmp(other, source) == 0) return;
  stpcpy(stpcpy(stpcpy(end, " ("), source), ")");
  *symbol = NULL;
}

uint32_t table_function(struct function_table *table, struct profile_function function,
                        const char *symbol) {
  struct profile *profile = table->profile;
  tell_apart(table, &function, &symbol);
  struct index_entry *of_symbol =
      symbol && *symbol ? table_entry(table, &table->by_symbol, symbol, 0) : NULL;
  if (of_symbol && of_symbol->index != PROFILE_NONE && function.has_calls) return of_symbol->index;
  struct index_entry *entry = table_entry(table, &table->by_name, function.name, 0);
  struct profile_function *functions = with_room(table, profile->functions, profile->function_count,
                                                 &table->function_room, sizeof function);
  if (!functions) return PROFILE_NONE;
  profile->functions = functions;
  if (entry->index == PROFILE_NONE)
    functions[entry->index = (uint32_t)profile->function_count++] =
        (struct profile_function){.name = entry->text,
                                  .file = copy_of(table, function.file),
                                  .line = function.line,
                                  .library = copy_of(table, function.library),
                                  .naming = function.naming};
  if (of_symbol && of_symbol->index == PROFILE_NONE) of_symbol->index = entry->index;
  return entry->index;
}

uint32_t table_frame(struct function_table *table, uint32_t parent, uint32_t function,
                     uint32_t range) {
  struct profile *profile = table->profile;
  struct index_entry *entry = table_entry(table, &table->frames, spell_integer(range).text,
                                          (uint64_t)parent << 32 | function);
  struct profile_frame *frames =
      with_room(table, profile->frames, profile->frame_count, &table->frame_room, sizeof *frames);
  if (!frames) return PROFILE_NONE;
  profile->frames = frames;
  if (entry->index == PROFILE_NONE)
    frames[entry->index = (uint32_t)profile->frame_count++] = (struct profile_frame){
        .function = function, .range = range, .parent = parent, .node = PROFILE_NONE};
  return entry->index;
}

uint32_t table_line(struct function_table *table, uint32_t function, const char *file,
                    uint32_t line) {
  struct profile *profile = table->profile;
  struct index_entry *entry =
      table_entry(table, &table->lines, file, (uint64_t)function << 32 | line);
  struct profile_line *lines =
      with_room(table, profile->lines, profile->line_count, &table->line_room, sizeof *lines);
  if (!lines) return PROFILE_NONE;
  profile->lines = lines;
  if (entry->index == PROFILE_NONE)
    lines[entry->index = (uint32_t)profile->line_count++] =
        (struct profile_line){.function = function, .file = entry->text, .line = line};
  return entry->index;
}
