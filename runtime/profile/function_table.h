/* Collects a profile's functions, frames and lines, each once. It copies the texts that it keeps,
 * and belongs to one thread. */
#ifndef PROF_PROFILE_FUNCTION_TABLE_H
#define PROF_PROFILE_FUNCTION_TABLE_H

#include "profile/profile.h"

/* A hash trie from a text and a number to an index. */
struct index_entry {
  struct index_entry *links[2];
  const char *text;
  uint64_t number;
  uint32_t index; /* PROFILE_NONE in a new entry */
};

/* Starts zeroed, apart from the first two. Once memory has run out, every index is PROFILE_NONE. */
struct function_table {
  struct profile *profile;
  struct scratch *scratch;
  struct index_entry *by_name, *by_symbol, *frames, *lines;
  size_t function_room, frame_room, line_room;
  bool is_out_of_memory;
};

/* The entry, made if need be. NULL if memory ran out. */
struct index_entry *table_entry(struct function_table *table, struct index_entry **root,
                                const char *text, uint64_t number);

/* The function with that name. One that has calls is looked for by its symbol first, which may be
 * NULL. A new one takes the name and the place of `function`, and no figure. */
uint32_t table_function(struct function_table *table, struct profile_function function,
                        const char *symbol);

uint32_t table_frame(struct function_table *table, uint32_t parent, uint32_t function,
                     uint32_t range);
uint32_t table_line(struct function_table *table, uint32_t function, const char *file,
                    uint32_t line);

#endif
