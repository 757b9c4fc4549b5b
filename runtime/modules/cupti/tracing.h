/* The parts of PROF_GPU=1. Callbacks on CUDA's calls note which ranges asked for work, and follow
 * memory and capture; the records that arrive later say what the device did. All thread-safe. */
#ifndef PROF_CUPTI_TRACING_H
#define PROF_CUPTI_TRACING_H

#include <cupti_activity.h>
#include <cupti_callbacks.h>

#include "base/system.h"
#include "features/gpu_activity/module.h"

/* Set before any callback is enabled. */
extern const struct activity_host *host;

/* Looked up at the start, since dlsym would clear the program's dlerror. */
extern struct cupti_calls {
  __typeof__(cuptiActivityFlushAll) *flush_all;
  __typeof__(cuptiActivityGetNextRecord) *next_record;
  __typeof__(cuptiActivityGetNumDroppedRecords) *dropped_records;
  __typeof__(cuptiGetCallbackState) *callback_state;
  __typeof__(cuptiFinalize) *finalize;
} cupti_calls;

extern CUpti_SubscriberHandle subscriber;

/* Set while we have no working CUPTI: after a failure, and in a forked child. No lock of the module
 * may be taken then. */
extern atomic_bool is_stopped;

/* On the clock of the records. */
uint64_t tracing_now_ns(void);

/* See activity_module.flush. */
void flushing_collect(bool is_for_report);

/* Registers the exit handler that collects the last records. Every CUDA call that asks for work
 * calls this, so that work begun in another exit handler is collected too. */
void flushing_arrange_for_exit(void);

/* For the domains of the driver's calls, cudart's calls and resources. */
void calls_observe(CUpti_CallbackDomain domain, CUpti_CallbackId id, const void *data);

/* A launch is sure to give a record. A copy, for one, may have nothing to do. */
void origins_remember(uint32_t correlation, struct launch_origin origin, bool is_sure_of_record);

/* For a call that failed, or was captured. */
void origins_expect_nothing(uint32_t correlation);

/* Gives the origin of a record, which may be at an edge of its buffer: the first or the last. */
enum origin_answer { ORIGIN_FOUND, ORIGIN_NEVER_SEEN, ORIGIN_FORGOTTEN };
enum origin_answer origins_answer(uint32_t correlation, bool is_at_edge,
                                  struct launch_origin *origin);

/* Whether a call that was sure of a record has had none. Safe in signal handlers. */
bool origins_miss_records(void);

/* cudart's calls and the driver's both report a block, which counts once. */
void allocations_add(uint64_t address, size_t bytes, CUcontext context);
void allocations_remove(uint64_t address);
void allocations_remove_all_of(CUcontext context);

void CUPTIAPI buffers_give(uint8_t **records, size_t *size, size_t *most_records);
void CUPTIAPI buffers_take(CUcontext context, uint32_t stream, uint8_t *records, size_t size,
                           size_t used);

/* Whether CUPTI has any buffer of ours. Safe in signal handlers. */
bool buffers_are_lent(void);

/* How many it has been given, and whether it still has any of so many first ones. */
uint64_t buffers_given(void);
bool buffers_are_lent_among_first(uint64_t count);

void records_read(uint8_t *buffer, size_t used);
void records_count_dropped(void);
bool records_were_lost(void);

#endif
