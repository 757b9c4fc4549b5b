#include "metrics/entries.h"

#include "base/strings.h"

static bool reserve_room(struct string_room *room, const char *string, struct scratch *scratch) {
  size_t size = string_size(string);
  if (size <= room->size) return true;
  size = max_u64(size, 2 * room->size);
  char *bytes = scratch_allocate(scratch, size, 1);
  if (!bytes) return false;
  string_copy(bytes, room->bytes, room->size);
  *room = (struct string_room){bytes, size};
  return true;
}

static const char *fill_room(const struct string_room *room, const char *string) {
  return string_copy(room->bytes, string, string_size(string));
}

static struct entry *new_entry(struct scratch *scratch) {
  struct entry *entry = scratch_allocate(scratch, 1, sizeof *entry);
  if (entry) entry->shown.size = sizeof entry->shown;
  return entry;
}

/* Doubles go by their bits, so that a NaN equals itself. */
static bool same_key(struct prof_value a, struct prof_value b) {
  if (a.kind != b.kind) return false;
  return a.kind == PROF_STRING ? string_equals(a.as.string, b.as.string)
                               : a.as.integer == b.as.integer;
}

static uint64_t hash_of(struct prof_value key) {
  uint64_t bits = (uint64_t)key.as.integer;
  return key.kind == PROF_STRING ? string_hash(key.as.string) : hash_mix(bits ^ bits >> 32);
}

struct entry *entries_find(struct entry_list *list, struct prof_value key,
                           struct scratch *scratch) {
  if (key.kind == PROF_DOUBLE && key.as.real == 0) key.as.real = 0;
  struct entry **slot = &list->trie;
  for (uint64_t bits = hash_of(key); *slot; slot = &(*slot)->children[bits >> 63], bits <<= 1)
    if (same_key((*slot)->key, key)) return *slot;

  struct entry *entry = new_entry(scratch);
  struct string_room room = {0};
  if (!entry || (key.kind == PROF_STRING && !reserve_room(&room, key.as.string, scratch)))
    return NULL;
  if (key.kind == PROF_STRING) entry->shown.name = key.as.string = fill_room(&room, key.as.string);
  entry->key = key;
  return *slot = entry;
}

bool entries_reserve(struct entry *entry, struct prof_value value, struct place place,
                     struct scratch *scratch) {
  return reserve_room(&entry->file_room, place.file, scratch) &&
         (value.kind != PROF_STRING || reserve_room(&entry->room, value.as.string, scratch));
}

static struct entry *next_of(const struct entry *entry) {
  return (struct entry *)entry->shown.next;
}

static void insert_after(struct entry_list *list, struct entry *previous, struct entry *entry) {
  entry->shown.next = previous ? previous->shown.next : (struct prof_metric *)list->first;
  if (previous)
    previous->shown.next = &entry->shown;
  else
    list->first = entry;
  if (list->last == previous) list->last = entry;
  list->count++;
}

/* The file's name is copied, since its library may be unloaded. */
void entries_assign(struct entry_list *list, struct entry *entry, struct prof_value value,
                    struct place place) {
  if (!entry->shown.value.kind) insert_after(list, list->last, entry);
  if (value.kind == PROF_STRING) value.as.string = fill_room(&entry->room, value.as.string);
  entry->shown.value = value;
  fill_room(&entry->file_room, place.file);
  entry->line = place.line;
}

static bool is_larger(struct prof_value a, const struct entry *b) {
  return a.kind == PROF_DOUBLE ? a.as.real > b->shown.value.as.real
                               : a.as.integer > b->shown.value.as.integer;
}

static void drop_last(struct entry_list *list) {
  struct entry *previous = NULL;
  for (struct entry *entry = list->first; entry != list->last; entry = next_of(entry))
    previous = entry;
  if (previous)
    previous->shown.next = NULL;
  else
    list->first = NULL;
  list->last = previous;
  list->count--;
}

bool entries_rank(struct entry_list *list, size_t most, const char *key, struct prof_value value,
                  struct scratch *scratch) {
  bool is_full = list->last && list->count == most;
  if (is_full && !is_larger(value, list->last)) return true;
  struct entry *entry = is_full ? list->last : new_entry(scratch), *previous = NULL;
  if (!entry || !reserve_room(&entry->room, key, scratch)) return false;
  if (is_full) drop_last(list);
  entry->shown.name = fill_room(&entry->room, key);
  entry->shown.value = value;
  for (struct entry *next = list->first; next && !is_larger(value, next); next = next_of(next))
    previous = next;
  insert_after(list, previous, entry);
  return true;
}
