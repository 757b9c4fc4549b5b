// Memory, strings and maps that last until one library is answered. The program has one thread.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// The memory is zeroed. The program ends if there is none.
void *allocate(size_t size);
void release_all(void);

// Returns the array with room for one more item. An empty array may be null.
void *with_room(void *items, size_t count, size_t item_size);

char *copy_of(const char *text, size_t length);
char *join_list(const char *const *parts);
#define JOIN(...) join_list((const char *const[]){__VA_ARGS__, NULL})
const char *decimal(long long number);
bool starts_with(const char *text, const char *prefix);

// A map from pointers to pointers. A zeroed one is empty.
struct map {
  struct map_entry *entries;
  size_t count, capacity;
};

void *map_get(const struct map *map, const void *key);
void map_put(struct map *map, const void *key, void *value);
