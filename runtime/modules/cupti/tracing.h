/* The parts of PROF_GPU=1. Callbacks on CUDA's calls note which ranges asked for work, and follow
 * memory and capture; the records that arrive later say what the device did. All thread-safe. */
#ifndef PROF_CUPTI_TRACING_H
#define PROF_CUPTI_TRACING_H

#include <cupti_activity.h>
#include <cupti_callbacks.h>

#include "features/gpu_activity/module.h"

/* Set before any callback is enabled. */
extern const struct activity_host *host;

/* Looked up at the start, since dlsym would clear the program's dlerror. */
extern struct cupti_calls {
  __typeof__(cuptiActivityFlushAll) *flush_all;
  __typeof__(cuptiActivityGetNextRecord) *next_record;
  __typeof__(cuptiActivityGetNumDroppedRecords) *dropped_records;
  __typeof__(cuptiGetTimestamp) *timestamp;
} cupti_calls;

/* Set after a failed start, and in a forked child, where no lock of the module may be taken. */
extern atomic_bool is_stopped;

/* Registers the exit handler that collects the last records. Every CUDA call that asks for work
 * calls this, so that work begun in another exit handler is collected too. */
void tracing_flush_at_exit(void);

void CUPTIAPI calls_observe(void *unused, CUpti_CallbackDomain domain, CUpti_CallbackId id,
                            const void *data);

/* Only the latest are remembered, so that memory stays flat. */
void origins_remember(uint32_t correlation, struct work_origin origin, bool awaits_record);

/* Gives the call's origin, and stops awaiting its record. False if the call is not known. */
bool origins_answer(uint32_t correlation, struct work_origin *origin);

/* Safe in signal handlers. */
bool origins_await_records(void);

/* cudart's calls and the driver's both report a block, which counts once. */
void allocations_add(uint64_t address, size_t bytes, CUcontext context);
void allocations_remove(uint64_t address);
void allocations_remove_all_of(CUcontext context);

void CUPTIAPI records_give_buffer(uint8_t **buffer, size_t *size, size_t *most_records);
void CUPTIAPI records_take_buffer(CUcontext context, uint32_t stream, uint8_t *buffer, size_t size,
                                  size_t used);
void records_count_dropped(void);

#endif
