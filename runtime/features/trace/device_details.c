#include "features/trace/device_details.h"

#include <string.h>

#include "base/standard_error.h"

enum { TABLE_BITS = 17, TABLE_SIZE = 1 << TABLE_BITS, MOST_KEPT = TABLE_SIZE / 2 };

static const struct device_details *table[TABLE_SIZE] LARGE_DATA;
static size_t kept_count;

static size_t first_place(const struct device_details *details) {
  uint64_t words[sizeof *details / sizeof(uint64_t)], hash = 0;
  memcpy(words, details, sizeof words);
  for (size_t i = 0; i < LENGTH_OF(words); i++) hash = hash_mix(hash ^ hash >> 32 ^ words[i]);
  return hash >> (64 - TABLE_BITS);
}

const struct device_details *device_details_keep(const struct device_details *details) {
  static atomic_bool warned;
  size_t place = first_place(details);
  for (; table[place]; place = (place + 1) % TABLE_SIZE)
    if (memcmp(table[place], details, sizeof *details) == 0) return table[place];
  struct device_details *kept = kept_count < MOST_KEPT ? memory_permanent(sizeof *kept) : NULL;
  if (!kept) {
    if (first_time(&warned))
      warn("the trace has had %d different launches and copies, so new ones get only a name",
           MOST_KEPT);
    return NULL;
  }
  *kept = *details;
  kept_count++;
  return table[place] = kept;
}
