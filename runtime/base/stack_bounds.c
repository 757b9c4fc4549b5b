#include "base/stack_bounds.h"

#include <errno.h>
#include <pthread.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/system.h"

/* Asks to grow a stretch of memory where it lies. That always fails, since the page after it is in
 * use, but the error tells whether the stretch is all in one mapping. /proc/self/maps would take
 * time in proportion to the number of threads. */
static bool is_in_one_mapping(uintptr_t start, uintptr_t size, uintptr_t page) {
  return syscall(SYS_mremap, start, size, size + page, 0L) == -1 &&
         (errno == ENOMEM || errno == EAGAIN);
}

/* glibc puts a thread's descriptor at the top of its stack, and a guard page under it. */
static struct stack_bounds bounds_of_made_thread(void) {
  uintptr_t page = getauxval(AT_PAGESZ), top = pthread_self(), end = top & -page;
  uintptr_t size = 0, step = page;
  for (; is_in_one_mapping(end - step, step, page); step *= 2) size = step;
  for (step /= 4; step >= page; step /= 2)
    if (is_in_one_mapping(end - size - step, size + step, page)) size += step;
  return (struct stack_bounds){top, top - end + size};
}

/* The first thread's stack lies just under the AT_RANDOM bytes, and grows into a wide gap. The
 * program may raise its limit at any time, so half of that gap counts too. */
static struct stack_bounds bounds_of_first_thread(void) {
  uintptr_t top = getauxval(AT_RANDOM), gap = top;
  uintptr_t neighbours[] = {getauxval(AT_BASE), getauxval(AT_PHDR), getauxval(AT_SYSINFO_EHDR),
                            pthread_self()};
  for (size_t i = 0; i < LENGTH_OF(neighbours); i++) gap = min_u64(gap, top - neighbours[i]);
  struct rlimit limit;
  bool limit_fits = getrlimit(RLIMIT_STACK, &limit) == 0 && limit.rlim_cur <= gap;
  return (struct stack_bounds){top, max_u64(gap / 2, limit_fits ? limit.rlim_cur : 0)};
}

static bool holds(struct stack_bounds bounds, uintptr_t position) {
  return bounds.top - position < bounds.size;
}

/* In a child that a worker has forked, that worker has the id of the process. And the caller may be
 * on a fiber or a signal stack, and so on neither. */
struct stack_bounds stack_bounds_of_caller(void) {
  if (system_thread_id() != system_process_id()) return bounds_of_made_thread();
  struct stack_bounds first = bounds_of_first_thread();
  if (holds(first, STACK_POSITION())) return first;
  struct stack_bounds made = bounds_of_made_thread();
  return holds(made, STACK_POSITION()) ? made : first;
}
