/* Loads library.so, and has the runtime redirect its calls: after another tool has made its table
 * writable or, with the argument "fork", while another thread forks. */
#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdbool.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "testing.h"

static sem_t is_redirecting;
static int calls_of_mprotect;

/* The runtime calls this with the loader's lock. */
int mprotect(void *address, size_t size, int protection) {
  if (!calls_of_mprotect++) {
    sem_post(&is_redirecting);
    sleep_ms(50);
  }
  return (int)syscall(SYS_mprotect, address, size, protection);
}

PROF static void notice_library(void) {}

static int unprotect(struct dl_phdr_info *file, size_t size, void *unused) {
  (void)size, (void)unused;
  for (int i = 0; strstr(file->dlpi_name, "library.so") && i < file->dlpi_phnum; i++) {
    const ElfW(Phdr) *segment = &file->dlpi_phdr[i];
    uintptr_t start = file->dlpi_addr + segment->p_vaddr, offset = start % getpagesize();
    if (segment->p_type == PT_GNU_RELRO)
      REQUIRE(!syscall(SYS_mprotect, start - offset, segment->p_memsz + offset,
                       PROT_READ | PROT_WRITE));
  }
  return 0;
}

static void *fork_and_load(void *unused) {
  sem_wait(&is_redirecting);
  if (!fork()) {
    alarm(60);
    _exit(!dlopen("libresolv.so.2", RTLD_NOW));
  }
  int status;
  REQUIRE(wait(&status) > 0 && status == 0);
  return unused;
}

int main(int argc, char **argv) {
  bool forks = strcmp(argv[argc - 1], "fork") == 0;
  pthread_t thread;
  sem_init(&is_redirecting, 0, 0);
  REQUIRE(dlopen("./library.so", RTLD_NOW));
  if (forks)
    pthread_create(&thread, NULL, fork_and_load, NULL);
  else
    dl_iterate_phdr(unprotect, NULL);
  sleep_ms(1); /* so that a poll is due */
  notice_library();
  REQUIRE(calls_of_mprotect == (forks ? 2 : 0));
  if (forks) pthread_join(thread, NULL);
}
