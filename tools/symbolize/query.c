#include "query.h"

#include "arena.h"

#include <stdlib.h>
#include <string.h>

static int compare_addresses(const void *left, const void *right) {
  uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
  return (a > b) - (a < b);
}

struct query query_for(const uint64_t *addresses, size_t count) {
  uint64_t *sorted = allocate(count * sizeof *sorted);
  if (count) memcpy(sorted, addresses, count * sizeof *sorted);
  qsort(sorted, count, sizeof *sorted, compare_addresses);
  struct query query = {allocate(count * sizeof *query.sites), 0};
  for (size_t i = 0; i < count; i++)
    if (!i || sorted[i] != sorted[i - 1]) query.sites[query.count++].address = sorted[i];
  return query;
}

struct site *site_from(const struct query *query, uint64_t address) {
  size_t low = 0, high = query->count;
  while (low < high) {
    size_t middle = low + (high - low) / 2;
    if (query->sites[middle].address < address)
      low = middle + 1;
    else
      high = middle;
  }
  return query->sites + low;
}

struct site_range sites_between(const struct query *query, uint64_t low, uint64_t high) {
  struct site *begin = site_from(query, low), *end = begin;
  while (end < query->sites + query->count && end->address < high) end++;
  return (struct site_range){begin, end};
}

void add_frame(struct site *site, struct frame frame) {
  site->frames = with_room(site->frames, site->depth, sizeof frame);
  site->frames[site->depth++] = frame;
}
