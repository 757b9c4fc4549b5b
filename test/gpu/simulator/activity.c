/* A test double for CUPTI's activity records, their buffers and its worker thread. Each behaviour
 * stands under the name in cupti_activity.h that documents it, with the words of CUDA 13.0. */
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "activity.h"

enum { DEFAULT_PERIOD_MS = 1000, MOST_WAITING_BUFFERS = 4 };

union record {
  CUpti_Activity any;
  CUpti_ActivityKernel9 kernel;
  CUpti_ActivityMemcpy5 copy;
};

/* It outlives the client's memory for as long as a thread or some unfinished work refers to it. */
struct buffer {
  struct buffer *next;
  union record *records; /* NULL once they are the client's again */
  size_t size, capacity, count, incomplete;
  bool is_threads_current;
};

enum flush { PERIODIC_FLUSH, DEFAULT_FLUSH, FORCED_FLUSH };

static _Atomic CUpti_BuffersCallbackRequestFunc request_buffer;
static _Atomic CUpti_BuffersCallbackCompleteFunc complete_buffer;
static CUpti_TimestampCallbackFunc clients_clock;
static atomic_bool is_kind_on[CUPTI_ACTIVITY_KIND_COUNT];
static _Atomic size_t dropped;
static uint64_t clock_offset;

static pthread_mutex_t buffers_lock = PTHREAD_MUTEX_INITIALIZER,
                       delivery_lock = PTHREAD_MUTEX_INITIALIZER;
static struct buffer *buffers; /* the latest first, which is also the order of delivery */

/* CUPTI_ACTIVITY_ATTR_PER_THREAD_ACTIVITY_BUFFER: "Request activity buffers per-thread to store
 * CUPTI activity records [...] The default value is 1." */
static _Thread_local struct buffer *current;
static _Thread_local bool has_filled_buffer;

static _Atomic pid_t process_with_worker;
static _Atomic uint32_t period_ms = DEFAULT_PERIOD_MS;
static atomic_bool is_worker_needed;

/* Needs buffers_lock, as do the next two. */
static void free_if_unused(struct buffer *buffer) {
  if (!buffer->records && !buffer->incomplete && !buffer->is_threads_current) free(buffer);
}

/* cuptiActivityFlushPeriod: "Periodic flush can return only those activity buffers which are full
 * and have all the activity records completed."
 * cuptiActivityFlushAll: a default flush "doesn't return buffers which have one or more incomplete
 * records", and a forced one "returns all the activity buffers including the ones which have one or
 * more incomplete activity records". */
static bool is_returned_by(enum flush flush, const struct buffer *buffer) {
  return flush == FORCED_FLUSH ||
         (!buffer->incomplete && (flush == DEFAULT_FLUSH || buffer->count == buffer->capacity));
}

/* CUpti_BuffersCallbackRequestFunc: "The callback function can decline the request by setting
 * *buffer to NULL. In this case CUPTI may drop activity records." */
static bool has_room(void) {
  if (current && current->records && current->count < current->capacity) return true;
  uint8_t *bytes = NULL;
  size_t size = 0, most = 0;
  request_buffer(&bytes, &size, &most);
  if (!bytes) return false;
  if (current) {
    current->is_threads_current = false;
    free_if_unused(current);
    has_filled_buffer = true;
  }
  current = malloc(sizeof *current);
  *current = (struct buffer){.next = buffers,
                             .records = (union record *)bytes,
                             .size = size,
                             .capacity = most ? most : size / sizeof(union record),
                             .is_threads_current = true};
  buffers = current;
  return true;
}

/* CUpti_BuffersCallbackCompleteFunc: "After this call CUPTI relinquished ownership of the buffer
 * and will not use it anymore." Buffers go to whoever registered last. */
static void deliver(enum flush flush) {
  pthread_mutex_lock(&delivery_lock);
  pthread_mutex_lock(&buffers_lock);
  size_t count = 0;
  struct buffer *due = NULL;
  for (struct buffer **link = &buffers, *buffer; (buffer = *link);) {
    if (!is_returned_by(flush, buffer)) {
      link = &buffer->next;
      continue;
    }
    due = reallocarray(due, count + 1, sizeof *due);
    due[count++] = *buffer;
    *link = buffer->next;
    buffer->records = NULL;
    free_if_unused(buffer);
  }
  pthread_mutex_unlock(&buffers_lock);
  is_in_callback = true;
  for (size_t i = 0; i < count && complete_buffer; i++)
    complete_buffer(NULL, 0, (uint8_t *)due[i].records, due[i].size,
                    due[i].count * sizeof(union record));
  is_in_callback = false;
  free(due);
  pthread_mutex_unlock(&delivery_lock);
}

/* cuptiActivityFlushPeriod: "CUPTI creates a worker thread" for the "delivery of the activity
 * buffers to the client". Like the real one, it has its creator's signal mask and name. */
static void *run_worker(void *unused) {
  for (uint64_t last = now_ns();; usleep(5000)) {
    if (!is_worker_needed && now_ns() - last < period_ms * UINT64_C(1000000)) continue;
    deliver(PERIODIC_FLUSH);
    is_worker_needed = false;
    last = now_ns();
  }
  return unused;
}

void activity_start_worker(void) {
  pthread_t worker;
  if (!process_with_worker && pthread_create(&worker, NULL, run_worker, NULL) == 0)
    process_with_worker = getpid();
}

void activity_let_worker_catch_up(void) {
  if (!has_filled_buffer) return;
  has_filled_buffer = false;
  size_t waiting = 0;
  pthread_mutex_lock(&buffers_lock);
  for (const struct buffer *buffer = buffers; buffer; buffer = buffer->next)
    waiting += is_returned_by(PERIODIC_FLUSH, buffer);
  pthread_mutex_unlock(&buffers_lock);
  if (waiting < MOST_WAITING_BUFFERS || process_with_worker != getpid()) return;
  for (is_worker_needed = true; is_worker_needed;) usleep(1000);
}

void activity_finalize(void) {
  for (int kind = 0; kind < CUPTI_ACTIVITY_KIND_COUNT; kind++) is_kind_on[kind] = false;
  complete_buffer = NULL;
  if (process_with_worker == getpid()) {
    deliver(FORCED_FLUSH);
  } else { /* a forked child, where the next subscriber gets a new worker, as the real one's does */
    buffers_lock = delivery_lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    process_with_worker = 0;
  }
}

static bool describe(const struct work *work, CUstream stream, union record *record) {
  uint8_t on_host =
      work->is_pinned ? CUPTI_ACTIVITY_MEMORY_KIND_PINNED : CUPTI_ACTIVITY_MEMORY_KIND_PAGEABLE;
  if (work->kernel)
    record->kernel = (CUpti_ActivityKernel9){.kind = CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL,
                                             .name = work->kernel->name,
                                             .gridX = work->grid[0],
                                             .gridY = work->grid[1],
                                             .gridZ = work->grid[2],
                                             .blockX = work->block[0],
                                             .blockY = work->block[1],
                                             .blockZ = work->block[2],
                                             .registersPerThread = REGISTERS_OF_KERNELS,
                                             .staticSharedMemory = STATIC_SHARED_BYTES_OF_KERNELS,
                                             .dynamicSharedMemory = work->dynamic_shared_bytes,
                                             .deviceId = (uint32_t)stream->context->device,
                                             .streamId = stream->id,
                                             .correlationId = work->correlation};
  else if (work->copied_bytes)
    record->copy = (CUpti_ActivityMemcpy5){
        .kind = CUPTI_ACTIVITY_KIND_MEMCPY,
        .bytes = work->copied_bytes,
        .copyKind =
            work->is_to_host ? CUPTI_ACTIVITY_MEMCPY_KIND_DTOH : CUPTI_ACTIVITY_MEMCPY_KIND_HTOD,
        .srcKind = work->is_to_host ? CUPTI_ACTIVITY_MEMORY_KIND_DEVICE : on_host,
        .dstKind = work->is_to_host ? on_host : CUPTI_ACTIVITY_MEMORY_KIND_DEVICE,
        .deviceId = (uint32_t)stream->context->device,
        .streamId = stream->id,
        .correlationId = work->correlation};
  else
    return false;
  return is_kind_on[record->any.kind];
}

void activity_begin_record(struct work *work, CUstream stream) {
  static unsigned made;
  union record record;
  if (!describe(work, stream, &record)) return;
  pthread_mutex_lock(&buffers_lock);
  if ((++made % 3 == 0 && acts_as("drops")) || !has_room()) {
    dropped++;
  } else {
    work->buffer = current;
    work->place_in_buffer = current->count++;
    current->records[work->place_in_buffer] = record;
    current->incomplete++;
  }
  pthread_mutex_unlock(&buffers_lock);
}

/* cuptiActivityFlushAll: "Activity record is considered as completed if it has all the information
 * filled up including the timestamps if any." */
void activity_complete_record(const struct work *work, uint64_t start, uint64_t end) {
  struct buffer *buffer = work->buffer;
  if (!buffer) return;
  start += clock_offset;
  end += clock_offset - (!clients_clock && acts_as("steps") ? UINT64_C(3600000000000) : 0);
  pthread_mutex_lock(&buffers_lock);
  union record *record = buffer->records ? &buffer->records[work->place_in_buffer] : NULL;
  if (record && work->kernel)
    record->kernel.start = start, record->kernel.end = end;
  else if (record)
    record->copy.start = start, record->copy.end = end;
  buffer->incomplete--;
  free_if_unused(buffer);
  pthread_mutex_unlock(&buffers_lock);
}

/* cuptiActivityRegisterTimestampCallback: by default, Linux "uses clock_gettime(CLOCK_REALTIME)".
 */
EXPORTED CUptiResult cuptiGetTimestamp(uint64_t *timestamp) {
  struct timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  *timestamp =
      clients_clock ? clients_clock() : (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
  return CUPTI_SUCCESS;
}

/* A stall between the two readings can only raise the offset, so the least of a few is taken. */
static void compare_clocks(void) {
  for (int attempt = 0; attempt < 5; attempt++) {
    uint64_t devices = now_ns(), hosts;
    cuptiGetTimestamp(&hosts);
    if (!attempt || (int64_t)(hosts - devices - clock_offset) < 0) clock_offset = hosts - devices;
  }
}

EXPORTED CUptiResult cuptiActivityRegisterTimestampCallback(CUpti_TimestampCallbackFunc clock) {
  clients_clock = clock;
  return CUPTI_SUCCESS;
}

EXPORTED CUptiResult cuptiActivityRegisterCallbacks(CUpti_BuffersCallbackRequestFunc request,
                                                    CUpti_BuffersCallbackCompleteFunc complete) {
  request_buffer = request;
  complete_buffer = complete;
  return CUPTI_SUCCESS;
}

EXPORTED CUptiResult cuptiActivityEnable(CUpti_ActivityKind kind) {
  if (kind == CUPTI_ACTIVITY_KIND_KERNEL) violation(__func__, "serialised the device");
  if (!complete_buffer) return CUPTI_ERROR_INVALID_OPERATION;
  compare_clocks();
  is_kind_on[kind] = true;
  return CUPTI_SUCCESS;
}

EXPORTED CUptiResult cuptiActivityDisable(CUpti_ActivityKind kind) {
  is_kind_on[kind] = false;
  return CUPTI_SUCCESS;
}

/* "Setting time to zero disables the periodic flush and restores the default behavior." */
EXPORTED CUptiResult cuptiActivityFlushPeriod(uint32_t milliseconds) {
  period_ms = milliseconds ? milliseconds : DEFAULT_PERIOD_MS;
  return CUPTI_SUCCESS;
}

/* "This is a blocking call but it doesn't issue any CUDA synchronization calls". */
EXPORTED CUptiResult cuptiActivityFlushAll(uint32_t flags) {
  if (is_in_callback) violation(__func__, "flushed from a callback");
  if (!complete_buffer) return CUPTI_ERROR_INVALID_OPERATION;
  /* The headers do not say so, but the real one then waits for ever. */
  if (process_with_worker != getpid()) violation(__func__, "flushed without CUPTI's thread");
  deliver(flags & CUPTI_ACTIVITY_FLAG_FLUSH_FORCED ? FORCED_FLUSH : DEFAULT_FLUSH);
  return CUPTI_SUCCESS;
}

EXPORTED CUptiResult cuptiActivityGetNextRecord(uint8_t *buffer, size_t used,
                                                CUpti_Activity **record) {
  uint8_t *next = *record ? (uint8_t *)*record + sizeof(union record) : buffer;
  *record = (CUpti_Activity *)next;
  return next < buffer + used ? CUPTI_SUCCESS : CUPTI_ERROR_MAX_LIMIT_REACHED;
}

EXPORTED CUptiResult cuptiActivityGetNumDroppedRecords(CUcontext context, uint32_t stream,
                                                       size_t *count) {
  *count = atomic_exchange(&dropped, 0);
  return context || stream ? CUPTI_ERROR_INVALID_PARAMETER : CUPTI_SUCCESS;
}
