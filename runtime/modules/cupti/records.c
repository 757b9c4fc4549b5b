/* Reads the records of kernels and copies. They come late, in any order, on any thread. */
#include <pthread.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "tracing.h"

enum { BUFFER_SIZE = 1 << 20 };

/* The fields that are read stand at the same offsets in every later form of these. */
typedef CUpti_ActivityKernel9 kernel_record;
typedef CUpti_ActivityMemcpy5 copy_record;
typedef CUpti_ActivityMemcpyPtoP4 peer_copy_record;
typedef CUpti_ActivityMemset4 fill_record;

/* NOLINTNEXTLINE(bugprone-reserved-identifier): the C++ library's, which has no C header */
char *__cxa_demangle(const char *symbol, char *buffer, size_t *size, int *status);

struct known_kernel {
  const char *symbol;
  struct kernel *kernel;
};

static void *known_kernels;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static int by_symbol(const void *a, const void *b) {
  return strcmp(((const struct known_kernel *)a)->symbol, ((const struct known_kernel *)b)->symbol);
}

static struct kernel *kernel_named(const char *symbol) {
  struct known_kernel key = {symbol ? symbol : "(unnamed)", NULL};
  struct known_kernel **entry = tfind(&key, &known_kernels, by_symbol);
  if (entry) return (*entry)->kernel;

  size_t size = strlen(key.symbol) + 1;
  struct known_kernel *known = malloc(sizeof *known + size);
  if (!known) return NULL;
  known->symbol = memcpy(known + 1, key.symbol, size);
  /* Without the test, a C kernel named f would become "float". */
  const char *demangled =
      strncmp(known->symbol, "_Z", 2) == 0 ? __cxa_demangle(known->symbol, NULL, NULL, NULL) : NULL;
  known->kernel = host->new_kernel(demangled ? demangled : known->symbol);
  tsearch(known, &known_kernels, by_symbol);
  return known->kernel;
}

#define ACTIVITY_OF(record, ...)                                                                   \
  (struct device_activity) {                                                                       \
    .device = (record)->deviceId, .stream = (record)->streamId, .start_ns = (record)->start,       \
    .end_ns = (record)->end, __VA_ARGS__                                                           \
  }

static void deliver(uint32_t correlation, struct device_activity activity) {
  if (origins_answer(correlation, &activity.origin))
    host->add(&activity);
  else
    host->lost(1);
}

static void read_record(const CUpti_Activity *record) {
  if (record->kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL) {
    const kernel_record *run = (const void *)record;
    deliver(run->correlationId, ACTIVITY_OF(run, .kernel = kernel_named(run->name)));
  } else if (record->kind == CUPTI_ACTIVITY_KIND_MEMCPY) {
    const copy_record *copy = (const void *)record;
    deliver(copy->correlationId, ACTIVITY_OF(copy, .copied_bytes = copy->bytes));
  } else if (record->kind == CUPTI_ACTIVITY_KIND_MEMCPY2) {
    const peer_copy_record *copy = (const void *)record;
    deliver(copy->correlationId, ACTIVITY_OF(copy, .copied_bytes = copy->bytes));
  } else if (record->kind == CUPTI_ACTIVITY_KIND_MEMSET) {
    const fill_record *fill = (const void *)record;
    deliver(fill->correlationId, ACTIVITY_OF(fill, .copied_bytes = 0));
  }
}

/* The buffer is mapped, so that the program's heap is not disturbed. If that fails, CUPTI drops
 * records and counts them. */
void records_give_buffer(uint8_t **buffer, size_t *size, size_t *most_records) {
  void *pages = mmap(NULL, BUFFER_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  *buffer = pages == MAP_FAILED ? NULL : pages;
  *size = *buffer ? BUFFER_SIZE : 0;
  *most_records = 0;
}

void records_take_buffer(CUcontext context, uint32_t stream, uint8_t *buffer, size_t size,
                         size_t used) {
  (void)context;
  (void)stream;
  if (is_stopped || !buffer) return;
  pthread_mutex_lock(&lock);
  for (CUpti_Activity *record = NULL;
       cupti_calls.next_record(buffer, used, &record) == CUPTI_SUCCESS;)
    read_record(record);
  pthread_mutex_unlock(&lock);
  munmap(buffer, size);
  records_count_dropped();
}

/* Reading the count resets it. */
void records_count_dropped(void) {
  size_t dropped = 0;
  if (cupti_calls.dropped_records(NULL, 0, &dropped) == CUPTI_SUCCESS && dropped)
    host->lost(dropped);
}
