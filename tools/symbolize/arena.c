#include "arena.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK_SIZE = 1 << 20, FIRST_CAPACITY = 4 };

static struct block {
  struct block *previous;
  size_t size, used;
  char bytes[];
} *newest;

void *allocate(size_t size) {
  size = (size + 7) & ~(size_t)7;
  if (!newest || newest->size - newest->used < size) {
    size_t block_size = size > BLOCK_SIZE ? size : BLOCK_SIZE;
    struct block *block = calloc(1, sizeof *block + block_size);
    if (!block) {
      fputs("prof-symbolize: out of memory\n", stderr);
      exit(1);
    }
    block->previous = newest;
    block->size = block_size;
    newest = block;
  }
  newest->used += size;
  return newest->bytes + newest->used - size;
}

void release_all(void) {
  while (newest) {
    struct block *previous = newest->previous;
    free(newest);
    newest = previous;
  }
}

void *with_room(void *items, size_t count, size_t item_size) {
  if (!count) return allocate(FIRST_CAPACITY * item_size);
  // Capacities are powers of two, so the count alone tells when an array is full.
  if (count < FIRST_CAPACITY || (count & (count - 1))) return items;
  return memcpy(allocate(2 * count * item_size), items, count * item_size);
}

char *copy_of(const char *text, size_t length) {
  return memcpy(allocate(length + 1), text, length);
}

char *join_list(const char *const *parts) {
  size_t length = 0;
  for (const char *const *part = parts; *part; part++) length += strlen(*part);
  char *joined = allocate(length + 1), *end = joined;
  for (; *parts; parts++) end = stpcpy(end, *parts);
  return joined;
}

const char *decimal(long long number) {
  char digits[24];
  return copy_of(digits, snprintf(digits, sizeof digits, "%lld", number));
}

bool starts_with(const char *text, const char *prefix) {
  while (*prefix && *text == *prefix) text++, prefix++;
  return !*prefix;
}

struct map_entry {
  const void *key;
  void *value;
};

static struct map_entry *entry_for(const struct map *map, const void *key) {
  size_t index = (uintptr_t)key * 0x9e3779b97f4a7c15ULL >> 32;
  for (;; index++) {
    struct map_entry *entry = &map->entries[index & (map->capacity - 1)];
    if (!entry->key || entry->key == key) return entry;
  }
}

void *map_get(const struct map *map, const void *key) {
  return map->count ? entry_for(map, key)->value : NULL;
}

void map_put(struct map *map, const void *key, void *value) {
  if (2 * map->count >= map->capacity) {
    struct map old = *map;
    map->capacity = old.capacity ? 2 * old.capacity : 64;
    map->entries = allocate(map->capacity * sizeof *map->entries);
    for (size_t i = 0; i < old.capacity; i++)
      if (old.entries[i].key) *entry_for(map, old.entries[i].key) = old.entries[i];
  }
  *entry_for(map, key) = (struct map_entry){key, value};
  map->count++;
}
