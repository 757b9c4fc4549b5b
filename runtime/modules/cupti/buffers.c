/* The buffers that CUPTI fills with records. It asks for one for each thread, and returns it when
 * it is full or at a flush, but never, unless forced, while a record in it is unfinished. */
#include <pthread.h>
#include <sys/mman.h>
#include <sys/queue.h>

#include "tracing.h"

enum { MAPPING_SIZE = 1 << 20 };

struct buffer {
  LIST_ENTRY(buffer) link;
  uint64_t number;
  _Alignas(64) uint8_t records[];
};

static LIST_HEAD(, buffer) lent;
static _Atomic uint64_t given_count, taken_count;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* A buffer is mapped, so that the program's heap is not disturbed. If that fails, CUPTI drops
 * records and counts them. */
void buffers_give(uint8_t **records, size_t *size, size_t *most_records) {
  *records = NULL;
  *size = *most_records = 0;
  if (is_stopped) return;
  struct buffer *buffer =
      mmap(NULL, MAPPING_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (buffer == MAP_FAILED) return;
  pthread_mutex_lock(&lock);
  buffer->number = given_count++;
  LIST_INSERT_HEAD(&lent, buffer, link);
  pthread_mutex_unlock(&lock);
  *records = buffer->records;
  *size = MAPPING_SIZE - sizeof *buffer;
}

/* NULL for one that another tool gave to CUPTI. */
static struct buffer *reclaim(const uint8_t *records) {
  pthread_mutex_lock(&lock);
  struct buffer *buffer = LIST_FIRST(&lent);
  while (buffer && buffer->records != records) buffer = LIST_NEXT(buffer, link);
  if (buffer) LIST_REMOVE(buffer, link);
  pthread_mutex_unlock(&lock);
  return buffer;
}

void buffers_take(CUcontext context, uint32_t stream, uint8_t *records, size_t size, size_t used) {
  (void)context, (void)stream, (void)size;
  struct buffer *buffer = is_stopped ? NULL : reclaim(records);
  if (!buffer) return;
  records_read(records, used);
  munmap(buffer, MAPPING_SIZE);
  records_count_dropped();
  taken_count++;
}

bool buffers_are_lent(void) {
  uint64_t taken = taken_count;
  return taken != given_count;
}

uint64_t buffers_given(void) { return given_count; }

bool buffers_are_lent_among_first(uint64_t count) {
  pthread_mutex_lock(&lock);
  const struct buffer *buffer = LIST_FIRST(&lent);
  while (buffer && buffer->number >= count) buffer = LIST_NEXT(buffer, link);
  pthread_mutex_unlock(&lock);
  return buffer;
}
