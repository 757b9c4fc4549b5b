/* The lists that a record is made of: its metrics, and the items of a map, a set or a top N. They
 * live in the record's scratch, and belong to one thread at a time. */
#ifndef PROF_METRICS_ENTRIES_H
#define PROF_METRICS_ENTRIES_H

#include "base/memory.h"
#include "prof/metrics.h"

struct place {
  const char *file;
  int line;
};

/* Room for a string, which later ones reuse, so that overwriting takes no more memory. */
struct string_room {
  char *bytes;
  size_t size;
};

/* Starts as {0}. */
struct entry_list {
  struct entry *first, *last, *trie;
  size_t count;
};

struct entry {
  struct prof_metric shown; /* its kind is 0, and it is not in the list, until it has a value */
  struct prof_value key;
  struct entry *children[2];
  struct string_room room, file_room;
  int line;
  struct entry_list items;
  size_t most_items;
  uint64_t last_update;        /* the serial number of the update that last named it */
  enum prof_kind updated_kind; /* the kind of value that it got then */
};

/* Makes the entry, with no value, if there is none. NULL if memory ran out. */
struct entry *entries_find(struct entry_list *list, struct prof_value key, struct scratch *scratch);

/* After this, entries_assign cannot fail. False if memory ran out. */
bool entries_reserve(struct entry *entry, struct prof_value value, struct place place,
                     struct scratch *scratch);
void entries_assign(struct entry_list *list, struct entry *entry, struct prof_value value,
                    struct place place);

/* Puts a pair into a list that descends, if it is among the `most` largest. False if memory ran
 * out. */
bool entries_rank(struct entry_list *list, size_t most, const char *key, struct prof_value value,
                  struct scratch *scratch);

#endif
