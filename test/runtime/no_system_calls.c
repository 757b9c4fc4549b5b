// In the steady state a range makes no system call, also in a program that has used dlopen.
// RUN: %clang %plugin -O2 %s -o %t && %t 2>&1 | grep '^work  *3000001 '
#include <dlfcn.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <semaphore.h>
#include <stddef.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include "testing.h"

static sem_t done;

PROF static void work(void) { __asm__ volatile(""); }

static void *work_in_sandbox(void *unused) {
  // Where the kernel does not trust the processor's counter, the clock is a system call.
  struct sock_filter rules[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ, SYS_futex, 2, 0),
      BPF_JUMP(BPF_JMP | BPF_JEQ, SYS_clock_gettime, 1, 0),
      BPF_STMT(BPF_RET, SECCOMP_RET_KILL_PROCESS),
      BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW),
  };
  work();
  REQUIRE(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0);
  REQUIRE(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){5, rules}) == 0);
  for (int i = 0; i < 3000000; i++) work();
  sem_post(&done);
  sem_t never;
  sem_init(&never, 0, 0);
  sem_wait(&never);
  return unused;
}

int main(void) {
  pthread_t thread;
  sem_init(&done, 0, 0);
  REQUIRE(dlopen("libresolv.so.2", RTLD_NOW));
  REQUIRE(pthread_create(&thread, NULL, work_in_sandbox, NULL) == 0);
  sem_wait(&done);
}
