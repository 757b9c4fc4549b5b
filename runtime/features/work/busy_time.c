#include "features/work/busy_time.h"

#include <string.h>

#include "base/memory.h"

enum { FIRST_CAPACITY = 16 };

struct busy_time {
  struct busy_time *next;
  uint32_t device;
  size_t count, capacity;
  struct interval *intervals; /* in order, and apart */
};

static struct busy_time *of_device(struct busy_time **list, uint32_t device) {
  while (*list && (*list)->device != device) list = &(*list)->next;
  if (!*list && (*list = memory_permanent(sizeof **list))) (*list)->device = device;
  return *list;
}

/* Grows, or else forgets the older half. */
static bool make_room(struct busy_time *busy) {
  if (busy->count < busy->capacity) return true;
  size_t capacity = max_u64(4 * busy->capacity, FIRST_CAPACITY);
  struct interval *grown =
      capacity <= BUSY_MOST_INTERVALS ? memory_permanent(capacity * sizeof *grown) : NULL;
  if (!grown && !busy->count) return false;
  size_t forgotten = grown ? 0 : busy->count / 2;
  busy->count -= forgotten;
  if (busy->count)
    memmove(grown ? grown : busy->intervals, busy->intervals + forgotten,
            busy->count * sizeof *grown);
  if (grown) {
    busy->intervals = grown;
    busy->capacity = capacity;
  }
  return true;
}

static size_t first_that_reaches(const struct busy_time *busy, uint64_t time) {
  size_t low = 0, high = busy->count;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (busy->intervals[middle].end < time)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

uint64_t busy_time_add(struct busy_time **list, uint32_t device, struct interval interval) {
  struct busy_time *busy = of_device(list, device);
  if (!busy || !make_room(busy)) return interval.end - interval.start;

  size_t first = first_that_reaches(busy, interval.start), after = first;
  uint64_t covered = 0;
  for (; after < busy->count && busy->intervals[after].start <= interval.end; after++) {
    struct interval met = busy->intervals[after];
    covered += met.end - met.start;
    interval =
        (struct interval){min_u64(interval.start, met.start), max_u64(interval.end, met.end)};
  }
  memmove(busy->intervals + first + 1, busy->intervals + after,
          (busy->count - after) * sizeof interval);
  busy->intervals[first] = interval;
  busy->count = busy->count + 1 - (after - first);
  return interval.end - interval.start - covered;
}
