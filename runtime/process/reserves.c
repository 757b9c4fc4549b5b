#include "process/reserves.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/raw_signals.h"
#include "base/standard_error.h"
#include "base/system.h"

enum { STACK_SIZE = 256 * 1024, DESCRIPTORS_NEEDED = 4 };

static _Alignas(16) char stack[STACK_SIZE] LARGE_DATA;

/* The frame pointer keeps the old stack, so a debugger can follow the call. swapcontext would do,
 * but AddressSanitizer warns of it. */
#if defined(__x86_64__)
HIDDEN void call_on_stack(void (*function)(void), char *top);
__asm__(".pushsection .text\n call_on_stack: .cfi_startproc\n"
        " pushq %rbp\n .cfi_def_cfa_offset 16\n .cfi_offset %rbp, -16\n"
        " movq %rsp, %rbp\n .cfi_def_cfa_register %rbp\n"
        " movq %rsi, %rsp\n callq *%rdi\n"
        " leave\n .cfi_def_cfa %rsp, 8\n ret\n .cfi_endproc\n .popsection");
#elif defined(__aarch64__)
HIDDEN void call_on_stack(void (*function)(void), char *top);
__asm__(".pushsection .text\n .balign 4\n call_on_stack: .cfi_startproc\n"
        " stp x29, x30, [sp, -16]!\n mov x29, sp\n"
        " .cfi_def_cfa x29, 16\n .cfi_offset x29, -16\n .cfi_offset x30, -8\n"
        " mov sp, x1\n blr x0\n"
        " mov sp, x29\n ldp x29, x30, [sp], 16\n ret\n .cfi_endproc\n .popsection");
#else
#define call_on_stack(function, top) (function)()
#endif

/* An open that fails for want of a descriptor does so before it looks at the name. */
static bool has_descriptors(int count) {
  long descriptor = syscall(SYS_openat, AT_FDCWD, "/", O_PATH | O_CLOEXEC);
  if (descriptor < 0) return errno != EMFILE;
  bool has_rest = count == 1 || has_descriptors(count - 1);
  syscall(SYS_close, descriptor);
  return has_rest;
}

static void (*requested)(void);

/* The caller may be a handler on the signal stack. Once this thread has left that stack, the kernel
 * takes it to be free, and would put the next handler's frame over the caller's. */
static void call_without_signal_stack(void) {
  stack_t previous;
  bool is_disabled = syscall(SYS_sigaltstack, &(stack_t){.ss_flags = SS_DISABLE}, &previous) == 0;
  requested();
  signal_change_mask(SIG_BLOCK, UINT64_MAX);
  if (is_disabled) syscall(SYS_sigaltstack, &previous, NULL);
}

static int free_descriptors_and_call(void *unused) {
  (void)unused;
  for (int descriptor = STDERR_FILENO + 1; descriptor <= STDERR_FILENO + DESCRIPTORS_NEEDED;
       descriptor++)
    if (!standard_error_is_copy(descriptor)) syscall(SYS_close, descriptor);
  call_without_signal_stack();
  return 0;
}

/* No descriptor is held back, since the program would then have one fewer. Instead a thread with a
 * copy of the table closes some of its copies. It borrows the thread-local storage of the caller,
 * which sleeps meanwhile. */
void reserves_call(void (*function)(void)) {
  requested = function;
  int flags = CLONE_VM | CLONE_FS | CLONE_SIGHAND | CLONE_THREAD | CLONE_SYSVSEM | CLONE_VFORK;
  if (has_descriptors(DESCRIPTORS_NEEDED) ||
      __clone(free_descriptors_and_call, stack + STACK_SIZE, flags, NULL) < 0)
    call_on_stack(call_without_signal_stack, stack + STACK_SIZE);
}
