/* Reads the records of kernels and copies. They come late, in any order, on any thread. */
#include <pthread.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "record_details.h"
#include "tracing.h"

#define END_OF_BUFFER CUPTI_ERROR_MAX_LIMIT_REACHED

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
static bool is_at_edge; /* the record being read is the first or last of its buffer */
static atomic_bool were_lost;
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

#define ACTIVITY_OF_COPY(copy)                                                                     \
  ACTIVITY_OF(copy, .copied_bytes = (copy)->bytes,                                                 \
              .transfer = record_copy_name((copy)->copyKind, (copy)->srcKind, (copy)->dstKind))

static void lose(uint64_t count) {
  were_lost = true;
  host->lost(count);
}

static void deliver(uint32_t correlation, struct device_activity activity) {
  enum origin_answer answer = origins_answer(correlation, is_at_edge, &activity.origin);
  if (answer != ORIGIN_FOUND) activity.origin.work = host->origin_outside(activity.start_ns);
  if (answer == ORIGIN_FORGOTTEN) lose(1); /* to its ranges, if it had any */
  host->add(&activity);
}

static void read_record(const CUpti_Activity *record) {
  if (record->kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL) {
    const kernel_record *run = (const void *)record;
    deliver(run->correlationId,
            ACTIVITY_OF(run, .kernel = kernel_named(run->name), .shape = record_shape(run)));
  } else if (record->kind == CUPTI_ACTIVITY_KIND_MEMCPY) {
    const copy_record *copy = (const void *)record;
    deliver(copy->correlationId, ACTIVITY_OF_COPY(copy));
  } else if (record->kind == CUPTI_ACTIVITY_KIND_MEMCPY2) {
    const peer_copy_record *copy = (const void *)record;
    deliver(copy->correlationId, ACTIVITY_OF_COPY(copy));
  } else if (record->kind == CUPTI_ACTIVITY_KIND_MEMSET) {
    const fill_record *fill = (const void *)record;
    deliver(fill->correlationId,
            ACTIVITY_OF(fill, .transfer = "fill", .filled_bytes = fill->bytes));
  }
}

void records_read(uint8_t *buffer, size_t used) {
  pthread_mutex_lock(&lock);
  CUpti_Activity *next = NULL;
  CUptiResult result = used ? cupti_calls.next_record(buffer, used, &next) : END_OF_BUFFER;
  for (bool is_first = true; result == CUPTI_SUCCESS; is_first = false) {
    const CUpti_Activity *record = next;
    result = cupti_calls.next_record(buffer, used, &next);
    is_at_edge = is_first || result != CUPTI_SUCCESS;
    read_record(record);
  }
  if (result != END_OF_BUFFER) lose(1); /* an invalid record, and any after it */
  pthread_mutex_unlock(&lock);
}

/* Reading the count resets it. */
void records_count_dropped(void) {
  size_t dropped = 0;
  if (cupti_calls.dropped_records(NULL, 0, &dropped) == CUPTI_SUCCESS && dropped) lose(dropped);
}

bool records_were_lost(void) { return were_lost; }
