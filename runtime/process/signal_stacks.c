/* Gives each recording thread a signal stack, unless it has one, so that an overflow of its own
 * stack can still be reported. */
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/system.h"
#include "config/options.h"
#include "record/observer.h"

enum {
  LARGEST_SIZE = 256 * 1024,
  SHARE_OF_THREAD_STACK = 8,
  ROOM_FOR_HANDLERS = 8192,
  GUARD_ADVICE = 102 /* MADV_GUARD_INSTALL, of Linux 6.13 */
};

extern HIDDEN struct observer signal_stacks_observer;

/* The program's own SA_ONSTACK handlers run here too, so a thread with a large stack gets a large
 * one. Two signals must always fit. */
static size_t size_for(const struct recorder *thread) {
  size_t least = 2 * system_signal_frame_size() + ROOM_FOR_HANDLERS;
  size_t size = LARGEST_SIZE;
  while (size > thread->stack_size / SHARE_OF_THREAD_STACK && size / 2 >= least) size /= 2;
  return size;
}

/* The recorder's slot keeps the memory for the next thread. A guard page made by mprotect would
 * cost two of the process's mappings. */
static void thread_started(struct recorder *thread) {
  stack_t current, *stack = SLOT(signal_stacks_observer, PER_RECORDER, thread);
  if (syscall(SYS_sigaltstack, NULL, &current) != 0 || !(current.ss_flags & SS_DISABLE)) return;
  size_t size = size_for(thread), page = getauxval(AT_PAGESZ);
  char *pages = stack->ss_size < size ? memory_pages(page + size) : NULL;
  if (pages) {
    syscall(SYS_madvise, pages, page, GUARD_ADVICE);
    *stack = (stack_t){.ss_sp = pages + page, .ss_size = size};
  }
  if (stack->ss_sp) syscall(SYS_sigaltstack, stack, NULL);
}

static bool is_wanted(void) { return options.signals == SWITCH_ON; }

struct observer signal_stacks_observer = {.is_wanted = is_wanted,
                                          .slot_sizes = {[PER_RECORDER] = sizeof(stack_t)},
                                          .thread_started = thread_started};
