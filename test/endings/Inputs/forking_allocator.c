/* An allocator that holds its lock across a fork, and whose fork handlers are marked. */
#include <pthread.h>
#include <stdlib.h>
#include <sys/wait.h>

#include "testing.h"

/* NOLINTBEGIN(bugprone-reserved-identifier) */
void *__libc_malloc(size_t size), *__libc_calloc(size_t count, size_t size);
void __libc_free(void *memory);
/* NOLINTEND(bugprone-reserved-identifier) */

static _Thread_local int is_forking;

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
void *malloc(size_t size) { return REQUIRE(!is_forking), __libc_malloc(size); }
void *calloc(size_t count, size_t size) { return REQUIRE(!is_forking), __libc_calloc(count, size); }
void free(void *memory) { REQUIRE(!is_forking), __libc_free(memory); }
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

static void lock(void) { is_forking = 1; }
PROF static void unlock(void) { is_forking = 0; }
PROF static void work(void) {}

int main(void) {
  pthread_atfork(lock, unlock, unlock);
  if (fork() == 0) return work(), 0;
  int status;
  REQUIRE(wait(&status) > 0 && status == 0);
}
