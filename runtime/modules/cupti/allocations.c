/* Remembers the size of each live block of device memory, since a release gives only its
 * address. */
#include <pthread.h>
#include <search.h>
#include <stdlib.h>

#include "base/sort.h"
#include "tracing.h"

struct block {
  uint64_t address;
  size_t bytes;
  CUcontext context;
  struct block *next_doomed;
};

static void *blocks;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static int by_address(const void *a, const void *b) {
  return compare_u64(((const struct block *)a)->address, ((const struct block *)b)->address);
}

void allocations_add(uint64_t address, size_t bytes, CUcontext context) {
  struct block *block = address ? malloc(sizeof *block) : NULL;
  if (!block) return;
  *block = (struct block){address, bytes, context, NULL};
  pthread_mutex_lock(&lock);
  struct block **entry = tsearch(block, &blocks, by_address);
  bool is_new = entry && *entry == block;
  pthread_mutex_unlock(&lock);
  if (is_new)
    host->memory_changed((int64_t)bytes);
  else
    free(block);
}

/* Needs the lock. */
static int64_t discard(struct block *block) {
  int64_t bytes = (int64_t)block->bytes;
  tdelete(block, &blocks, by_address);
  free(block);
  return bytes;
}

void allocations_remove(uint64_t address) {
  pthread_mutex_lock(&lock);
  struct block **entry = tfind(&(struct block){.address = address}, &blocks, by_address);
  int64_t bytes = entry ? discard(*entry) : 0;
  pthread_mutex_unlock(&lock);
  host->memory_changed(-bytes);
}

/* Heads the list of the blocks of its context. Under the lock; twalk_r would need glibc 2.30. */
static struct block doomed;

static void list_if_doomed(const void *entry, VISIT visit, int depth) {
  (void)depth;
  struct block *block = *(struct block *const *)entry;
  if ((visit != postorder && visit != leaf) || block->context != doomed.context) return;
  block->next_doomed = doomed.next_doomed;
  doomed.next_doomed = block;
}

void allocations_remove_all_of(CUcontext context) {
  int64_t bytes = 0;
  pthread_mutex_lock(&lock);
  doomed = (struct block){.context = context};
  twalk(blocks, list_if_doomed);
  for (struct block *block = doomed.next_doomed, *next; block; block = next) {
    next = block->next_doomed;
    bytes += discard(block);
  }
  pthread_mutex_unlock(&lock);
  host->memory_changed(-bytes);
}
