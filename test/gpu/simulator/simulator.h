/* A test double for the CUDA driver, libcuda.so.1. Kernels really run asynchronously, on a thread
 * for each stream. It fails the test, with status 70, if the profiler breaks one of the driver's
 * rules. One lock guards all its state. */
#ifndef SIMULATOR_H
#define SIMULATOR_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

#include <cuda.h>

#define EXPORTED __attribute__((visibility("default")))

enum { DEVICES = 2 };
enum { REGISTERS_OF_KERNELS = 24, STATIC_SHARED_BYTES_OF_KERNELS = 512 };

struct work {
  struct work *next;
  CUfunction kernel; /* or a host function, or an event, or a copy */
  uint64_t nanoseconds;
  CUhostFn host_function;
  void *host_argument;
  CUevent event;
  size_t copied_bytes;
  bool is_to_host, is_pinned;
  int grid[3], block[3], dynamic_shared_bytes;
  uint32_t correlation;
  struct buffer *buffer; /* where the tracer keeps its record, if it has one */
  size_t place_in_buffer;
};

struct CUstream_st {
  CUstream next;
  CUcontext context;
  uint32_t id;
  struct work *first, *last; /* the first is the one that is running */
  bool is_blocking, has_worker;
  CUgraph capture;
};

struct CUctx_st {
  CUdevice device;
  bool is_active;
  int retains;
  CUresult sticky_error;
  struct CUstream_st default_stream; /* heads the list */
};

struct CUfunc_st {
  const char *name;
  bool faults;
};

struct CUevent_st {
  uint64_t time;
  bool is_pending;
};

struct CUgraph_st {
  struct work *first, *last;
  bool is_ruined;
};

/* One call of the driver. The lock is held from begin_call to end_call. */
struct call {
  const char *name;
  bool is_profilers;
  CUresult error;    /* what it must return at once, if not CUDA_SUCCESS */
  CUcontext context; /* the current one */
  uint32_t correlation;
  const void *parameters; /* as CUPTI shows them, for the calls where that matters */
};

enum need { NEEDS_NOTHING, NEEDS_INIT, NEEDS_CONTEXT };
struct call begin_call(const char *name, const void *caller, enum need need,
                       const void *parameters);
CUresult end_call(const struct call *call, CUresult result);

/* Declares `call`, or returns the error that the driver's state demands. */
#define BEGIN_CALL(need) BEGIN_CALL_WITH(need, NULL)
#define BEGIN_CALL_WITH(need, ...)                                                                 \
  struct call call = begin_call(__func__, __builtin_return_address(0), need, __VA_ARGS__);         \
  if (call.error) return end_call(&call, call.error)

EXPORTED _Noreturn void violation(const char *function, const char *what);

extern pthread_mutex_t lock;
extern pthread_cond_t progress;
EXPORTED extern _Thread_local bool is_in_callback;

EXPORTED uint64_t now_ns(void);
CUstream stream_of(const struct call *call, CUstream stream);
void enqueue(CUstream stream, struct work work);
CUresult wait_for_context(CUcontext context);

/* A tracer sees what CUPTI would. Its functions run without the lock. */
struct tracer {
  void (*on_call)(const struct call *call, bool is_exit, CUresult result);
  void (*on_queued)(struct work *work, CUstream stream); /* this one runs with it */
  void (*on_done)(const struct work *work, uint64_t start, uint64_t end);
  void (*on_destroy)(CUcontext context); /* so does this */
};
EXPORTED extern const struct tracer *_Atomic simulator_tracer;

/* For tests: how often the profiler has called the named function. */
EXPORTED int simulator_calls_by_profiler(const char *name);

#endif
