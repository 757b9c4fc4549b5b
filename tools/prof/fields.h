/* Typed access to JSON. After a mistake each function gives a harmless value, so a reader checks
 * only at its end. A member that is absent or null reads as 0, false, NULL or empty. */
#ifndef PROF_TOOL_FIELDS_H
#define PROF_TOOL_FIELDS_H

#include <jansson.h>

#include "base/memory.h"

enum { READ_ERROR_SIZE = 320 };

struct fields {
  struct scratch *scratch;
  char *cause;      /* of the first mistake; empty until then */
  const char *list; /* with `index`, the item that is being read; may be NULL */
  size_t index;
};

PRINTF_LIKE(2, 3) void fields_reject(struct fields *fields, const char *format, ...);
static inline bool fields_are_sound(const struct fields *fields) { return !fields->cause[0]; }

bool field_is_present(const json_t *object, const char *key);

/* A whole number, which may be written as 1e+17, as jq writes large ones. */
uint64_t fields_to_count(struct fields *fields, const json_t *value, const char *name);
uint64_t field_count(struct fields *fields, const json_t *object, const char *key);

/* One that must be present, and below `limit`. */
uint32_t field_index(struct fields *fields, const json_t *object, const char *key, size_t limit);

bool field_flag(struct fields *fields, const json_t *object, const char *key);
const char *field_text(struct fields *fields, const json_t *object, const char *key);
const json_t *field_of_type(struct fields *fields, const json_t *object, const char *key,
                            json_type type);

/* Calls `read` on each object of a list, with an item of `size` bytes to fill. Returns the items.
 */
typedef void (*item_reader)(struct fields *fields, const json_t *object, void *item, void *context);
void *field_list(struct fields *fields, const json_t *object, const char *key, size_t size,
                 size_t *count, item_reader read, void *context);

/* Running out of memory is no mistake of the file's, and ends prof. */
void *fields_allocate(struct fields *fields, size_t count, size_t size);

#endif
