/* What the runtime offers to the modules that bring in a program's own marks and allocations: those
 * of NVTX, of Kokkos and of the heap. They find it in struct preload. It is built and shipped with
 * them, so this is no public interface. Each function is safe on any thread, and keeps errno. */
#ifndef PROF_SUPPORT_FOREIGN_MARKS_H
#define PROF_SUPPORT_FOREIGN_MARKS_H

#include <stdbool.h>
#include <stdint.h>

struct label;

struct foreign_marks {
  /* Their results last for good, and are the same for the same text. */
  struct label *(*label)(const char *text);
  const char *(*keep)(const char *text); /* a copy */

  /* Ranges that nest. A thread has a stack of them for each key. They wait for the device only if
   * PROF_SYNC is set, unless `waits`. Each returns the range's depth, or -1 if there is none. */
  int (*push)(const void *key, struct label *label, bool waits);
  int (*pop)(const void *key);

  /* Ranges that may end on another thread. */
  uint64_t (*start)(struct label *label);
  void (*end)(uint64_t id);

  void (*name_thread)(uint32_t thread_id, const char *name);
  void (*count)(const char *name, int64_t amount);

  /* For these two, a release has a negative size. The first does nothing where a tool sees the
   * same memory already. The second returns false for a block that is the runtime's own. */
  void (*memory_changed)(bool is_on_device, int64_t bytes);
  bool (*heap_changed)(int64_t bytes, bool is_allocation);

  void (*warn)(const char *message);
};

/* A module that has seen a mark leaves an empty file in prof run's folder, with this ending. */
#define FOUND_MARKS_ENDING ".found"

#endif
