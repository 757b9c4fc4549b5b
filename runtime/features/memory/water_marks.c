/* The recorders form a binary tree, in which number N has the children 2N and 2N + 1. A mark waits
 * at the root. A recorder that wants its own passes the marks on its path one step down, so the
 * branches of idle and finished threads are never visited. */
#include "features/memory/water_marks.h"

#include "record/recorder.h"

/* A word holds a level, offset so that 0 means no mark, under a count of the times that it was
 * cleared. By that count, a thread that was held up sees that others have done its step. */
enum { LEVEL_BITS = 52 };
#define LEVEL_MASK ((UINT64_C(1) << LEVEL_BITS) - 1)
#define LEVEL_OFFSET (INT64_C(1) << (LEVEL_BITS - 1))
typedef _Atomic uint64_t word;

static struct {
  word of_branch[MEMORY_KIND_COUNT], own[MEMORY_KIND_COUNT];
} marks[1 + MAX_RECORDERS] LARGE_DATA;

static uint64_t mark_for(int64_t level) {
  return level <= -LEVEL_OFFSET ? 0 : min_u64((uint64_t)level + LEVEL_OFFSET, LEVEL_MASK);
}

static int64_t level_of(uint64_t mark) {
  return mark ? (int64_t)mark - LEVEL_OFFSET : NO_WATER_MARK;
}

static uint64_t cleared(uint64_t value) { return (value | LEVEL_MASK) + 1; }

/* Gives up if `source` has been cleared since it held `value`. */
static void pass_on(const word *source, uint64_t value, word *target) {
  uint64_t old = atomic_load(target), mark = value & LEVEL_MASK;
  while ((old & LEVEL_MASK) < mark && (!source || cleared(atomic_load(source)) == cleared(value)) &&
         !atomic_compare_exchange_weak(target, &old, (old & ~LEVEL_MASK) | mark)) {}
}

void water_marks_raise(enum memory_kind kind, int64_t level) {
  pass_on(NULL, mark_for(level), &marks[1].of_branch[kind]);
}

static void push_down(enum memory_kind kind, uint32_t number) {
  word *branch = &marks[number].of_branch[kind];
  uint64_t value = atomic_load(branch);
  if (!(value & LEVEL_MASK)) return;
  pass_on(branch, value, &marks[number].own[kind]);
  for (uint32_t child = 2 * number; child <= min_u64(2 * number + 1, recorders_count()); child++)
    pass_on(branch, value, &marks[child].of_branch[kind]);
  /* If this fails, another thread has cleared it, or a newer mark has come and must stay. */
  atomic_compare_exchange_strong(branch, &value, cleared(value));
}

int64_t water_marks_take(enum memory_kind kind, uint32_t recorder) {
  uint32_t number = recorder + 1;
  for (int shift = 31 - __builtin_clz(number); shift >= 0; shift--)
    push_down(kind, number >> shift);
  word *own = &marks[number].own[kind];
  uint64_t value = atomic_load(own);
  while (value & LEVEL_MASK && !atomic_compare_exchange_weak(own, &value, cleared(value))) {}
  return level_of(value & LEVEL_MASK);
}

int64_t water_marks_peek(enum memory_kind kind, uint32_t recorder) {
  uint64_t mark = atomic_load(&marks[recorder + 1].own[kind]) & LEVEL_MASK;
  for (uint32_t number = recorder + 1; number; number /= 2)
    mark = max_u64(mark, atomic_load(&marks[number].of_branch[kind]) & LEVEL_MASK);
  return level_of(mark);
}
