/* System calls, made directly: libc's wrappers are cancellation points, and the program may have
 * replaced them with instrumented ones. Safe on any thread and in signal handlers; may set errno.
 */
#ifndef PROF_BASE_SYSTEM_H
#define PROF_BASE_SYSTEM_H

#include <signal.h>
#include <sys/resource.h>
#include <sys/types.h>

#include "base/compiler.h"

/* Zeroed pages, or NULL. */
void *system_map(size_t size);
void system_unmap(void *pages, size_t size);

/* Gives their memory back too, unless the program has locked it. */
void system_zero_pages(void *pages, size_t size);

pid_t system_process_id(void);
pid_t system_thread_id(void);
bool system_thread_exists(pid_t thread_id);

/* Lists the process's threads. `folder` is a descriptor of /proc/self/task. */
void system_visit_threads(int folder, void (*visit)(pid_t thread_id, void *context), void *context);

/* Whether the thread is blocked until something happens, and not just waiting for a core. */
bool system_thread_is_asleep(pid_t thread_id);

/* Reads the start of a file as a string. Returns false if it cannot be read. */
bool system_read_file(const char *path, char *buffer, size_t size);

/* write, but a closed pipe or a limit on file size raises no signal. */
long system_write(int descriptor, const char *bytes, size_t size);

/* strerror, but it reads no locale and takes no lock. */
const char *system_error_text(int error);

enum { NS_PER_MS = 1000000, NS_PER_SECOND = 1000000000 };
uint64_t system_time_ns(clockid_t clock);

/* A thread's processor time; the caller's for an id of 0. It is 0 if the thread has gone. Keeps
 * errno. */
uint64_t system_thread_cpu_ns(pid_t thread_id);
clockid_t system_thread_clock(pid_t thread_id);
uint64_t system_usage_ns(const struct rusage *usage);

/* How often the process's threads have given up the processor to wait. False if it is not known. */
bool system_times_blocked(uint64_t *count);

/* How much of the last `duration_ns` the main thread was ready to run and had no core. 0 if that is
 * not known. */
uint64_t system_stalled_ns(uint64_t duration_ns);

/* Whether the word at that address can be read without a fault. */
bool system_can_read(uintptr_t address);

/* Whether it is aligned, and can be written. */
bool system_can_write(uintptr_t address);

/* False, with `name` left alone, if the thread has finished. */
enum { THREAD_NAME_SIZE = 16 };
bool system_thread_name(pid_t thread_id, char name[THREAD_NAME_SIZE]);

/* Blocks every signal but those that a fault raises, which would kill without a report. That keeps
 * off asynchronous cancellation too. */
void system_block_signals(sigset_t *previous);

/* For code that makes threads, which inherit the mask. They must take no signal that is sent to the
 * program, not even SIGSEGV, but libc needs its own two to reach them. */
void system_block_signals_of_program(sigset_t *previous);
void system_restore_signals(const sigset_t *previous);

bool system_on_signal_stack(void);

/* The bytes that the kernel puts on a stack to deliver a signal. May set errno. */
size_t system_signal_frame_size(void);

/* NOLINTNEXTLINE(bugprone-reserved-identifier): libc's other name for clone, which no sanitizer takes for a fork */
int __clone(int (*run)(void *), void *stack_top, int flags, void *argument, ...);

/* Makes every other thread's earlier stores visible here, and ours there. */
void system_fence_all_threads(void);

#endif
