/* One record, and the rules for writing to it. It belongs to one thread at a time. */
#ifndef PROF_METRICS_RECORD_H
#define PROF_METRICS_RECORD_H

#include "metrics/entries.h"

/* Starts as {0}. */
struct record {
  struct scratch memory;
  struct entry_list metrics;
  uint64_t updates;
};

enum { METRICS_MESSAGE_SIZE = 1024 };

/* A call that writes to a record. */
struct write {
  struct record *record;
  struct place place;
  char *message; /* of METRICS_MESSAGE_SIZE, for an error */
};

/* Each of these returns 0, or an errno value with the record as it was. */
PRINTF_LIKE(3, 4) int write_refuse(const struct write *write, int error, const char *format, ...);

enum if_set { IF_SET_REFUSE, IF_SET_OVERWRITE, IF_SET_KEEP };
int record_update(const struct write *write, const struct prof_field *fields, size_t count,
                  enum if_set if_set);

/* The extra fields keep their first value. */
int record_increment(const struct write *write, struct prof_field amount,
                     const struct prof_field *extra_fields, size_t count);

/* To a map, a set (with no key) or a top N. */
int record_add_item(const struct write *write, const char *name, enum prof_kind kind,
                    struct prof_field item, size_t most_items);

#endif
