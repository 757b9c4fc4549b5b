#include "features/work/busy_time.h"

#include <string.h>

#include "base/memory.h"

enum { FIRST_CAPACITY = 16 };

struct busy_time {
  struct busy_time *next;
  uint32_t device;
  /* They are in order, and apart. The free room is a gap after the latest addition, so that a batch
   * of late records moves the rest only once. */
  struct interval *intervals;
  size_t count, capacity, gap;
};

static struct busy_time *of_device(struct busy_time **list, uint32_t device) {
  while (*list && (*list)->device != device) list = &(*list)->next;
  if (!*list && (*list = memory_permanent(sizeof **list))) (*list)->device = device;
  return *list;
}

static size_t gap_size(const struct busy_time *busy) { return busy->capacity - busy->count; }

static struct interval *at(const struct busy_time *busy, size_t index) {
  return &busy->intervals[index < busy->gap ? index : index + gap_size(busy)];
}

static void move_gap(struct busy_time *busy, size_t index) {
  struct interval *low = busy->intervals + min_u64(index, busy->gap), *high = low + gap_size(busy);
  if (index < busy->gap)
    memmove(high, low, (busy->gap - index) * sizeof *low);
  else
    memmove(low, high, (index - busy->gap) * sizeof *low);
  busy->gap = index;
}

/* Grows, or else forgets the older half. */
static bool make_room(struct busy_time *busy) {
  if (gap_size(busy)) return true;
  size_t capacity = max_u64(4 * busy->capacity, FIRST_CAPACITY);
  struct interval *grown =
      capacity <= BUSY_MOST_INTERVALS ? memory_permanent(capacity * sizeof *grown) : NULL;
  if (!grown) {
    busy->count /= 2;
    busy->gap = 0;
    return busy->count;
  }
  if (busy->count) memcpy(grown, busy->intervals, busy->count * sizeof *grown);
  busy->intervals = grown;
  busy->capacity = capacity;
  busy->gap = busy->count;
  return true;
}

static size_t first_that_reaches(const struct busy_time *busy, uint64_t time) {
  size_t low = 0, high = busy->count;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (at(busy, middle)->end < time)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

uint64_t busy_time_add(struct busy_time **list, uint32_t device, struct interval interval) {
  struct busy_time *busy = of_device(list, device);
  if (!busy || !make_room(busy)) return interval.end - interval.start;

  move_gap(busy, first_that_reaches(busy, interval.start));
  uint64_t covered = 0;
  for (; busy->gap < busy->count && at(busy, busy->gap)->start <= interval.end; busy->count--) {
    struct interval met = *at(busy, busy->gap);
    covered += met.end - met.start;
    interval =
        (struct interval){min_u64(interval.start, met.start), max_u64(interval.end, met.end)};
  }
  busy->intervals[busy->gap++] = interval;
  busy->count++;
  return interval.end - interval.start - covered;
}

static const struct busy_time *find(const struct busy_time *list, uint32_t device) {
  while (list && list->device != device) list = list->next;
  return list;
}

uint64_t busy_time_within(const struct busy_time *list, uint32_t device, struct interval interval) {
  const struct busy_time *busy = find(list, device);
  if (!busy) return 0;
  uint64_t covered = 0;
  for (size_t i = first_that_reaches(busy, interval.start);
       i < busy->count && at(busy, i)->start < interval.end; i++)
    covered +=
        min_u64(at(busy, i)->end, interval.end) - max_u64(at(busy, i)->start, interval.start);
  return covered;
}

uint64_t busy_time_next_forgotten(const struct busy_time *list, uint32_t device) {
  const struct busy_time *busy = find(list, device);
  return busy && busy->count == BUSY_MOST_INTERVALS ? at(busy, busy->count / 2 - 1)->end : 0;
}
