#include "features/counters/names.h"

#include "base/strings.h"
#include "record/limits.h"
#include "record/slots.h"

static const struct counter *_Atomic counters[MAX_COUNTERS + 1];
const struct counter *_Atomic counter_cache[1 << NAME_CACHE_BITS] LARGE_DATA;

/* A hash table of the same counters, with linear probing. It is never more than half full. */
enum { NAME_TABLE_BITS = 9 };
_Static_assert(2 * MAX_COUNTERS <= 1 << NAME_TABLE_BITS, "a probe must meet an empty entry");
static const struct counter *_Atomic by_name[1 << NAME_TABLE_BITS];

uint32_t counters_count(void) {
  uint32_t count = 0;
  while (count < LENGTH_OF(counters) && LOAD_ACQUIRE(counters[count])) count++;
  return count;
}

const char *counter_name(uint32_t index) { return LOAD_ACQUIRE(counters[index])->name; }

static const struct counter *find_or_add(const char *name) {
  static struct limit limit = {
      .most = MAX_COUNTERS, "counters", "keep changing values out of their names"};
  static const struct counter other = {"(other)", MAX_COUNTERS, true};
  struct counter *fresh = NULL;
  for (uint32_t index = 0; index < limit.most; index++) {
    const struct counter *found = LOAD_ACQUIRE(counters[index]);
    if (!found) {
      size_t size = string_size(name);
      if (!fresh && !(fresh = record_allocate(NULL, sizeof *fresh + size))) return NULL;
      *fresh = (struct counter){string_copy((char *)(fresh + 1), name, size), index,
                                size <= LONGEST_SHORT_NAME + 1};
      if (atomic_compare_exchange_strong(&counters[index], &found, fresh)) return fresh;
    }
    if (string_equals(found->name, name)) return found;
  }
  limit_reached(&limit);
  STORE_RELEASE(counters[MAX_COUNTERS], &other);
  return &other;
}

/* For a name that comes at a new address, or in a buffer that is reused. */
static const struct counter *look_up(const char *name) {
  const struct counter *counter = NULL;
  for (uint64_t place = string_hash(name) >> (64 - NAME_TABLE_BITS);; place++) {
    const struct counter *_Atomic *entry = &by_name[place % LENGTH_OF(by_name)];
    const struct counter *found = LOAD_ACQUIRE(*entry);
    if (!found) {
      if (!counter) counter = find_or_add(name);
      if (!counter || counter->index == MAX_COUNTERS ||
          atomic_compare_exchange_strong(entry, &found, counter))
        return counter;
    }
    if (string_equals(found->name, name)) return found;
  }
}

const struct counter *counter_named(const char *name) {
  const struct counter *counter = LOAD_ACQUIRE(*counter_cache_entry(name));
  if (counter && string_equals(counter->name, name)) return counter;
  STORE_RELEASE(*counter_cache_entry(name), counter = look_up(name));
  return counter;
}
