/* The C API of profrewrite's runtime. Link with -lprofrt, or compile it away with -DPROF_DISABLE.
 * Every function is thread-safe, and leaves errno alone. */
#ifndef PROF_PROF_H
#define PROF_PROF_H

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#ifdef PROF_DISABLE
#include <errno.h>
#include <string.h>
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* A range in progress that belongs to no thread. 0 is a span that records nothing. */
typedef uint64_t prof_span;

/* Returns when the device has finished all the work queued so far. */
typedef void (*prof_sync_callback)(void *context);

/* `step` is the number of steps made so far. */
typedef void (*prof_cycle_callback)(uint64_t step, void *context);

enum prof_memory { PROF_MEMORY_HOST, PROF_MEMORY_DEVICE };

/* Over a label's calls. All are 0 where nothing was measured. */
struct prof_distribution {
  uint64_t mean, min, max, median, p95, p99, std, first, last;
};

struct prof_stats {
  size_t size; /* of the struct, which later releases may lengthen */
  uint64_t count, total_ns, self_ns;
  struct prof_distribution time_ns, device_peak_bytes, host_peak_bytes;
};

typedef void (*prof_stats_callback)(const char *label, const struct prof_stats *stats,
                                    void *context);

#ifndef PROF_DISABLE

/* Switch recording, for all threads. A range is recorded if recording was on when it began. */
void prof_enable(void);
void prof_disable(void);

/* Forgets all that was recorded, and the ranges that are open. */
void prof_reset(void);

/* Ends a step of the program's main loop. It moves PROF_SCHEDULE on, and shows in a trace. */
void prof_step(void);

/* Has `callback` called at the end of each of the schedule's cycles, on the thread that made the
 * step, while the cycle's figures can still be read. NULL removes it. */
void prof_set_cycle_callback(prof_cycle_callback callback, void *context);

/* Markers whose label is made at run time. The label is copied. */
void prof_begin(const char *label);
void prof_end(const char *label);

/* Work done in the innermost open range, such as "flops" or "bytes". The name is copied. */
void prof_count(const char *name, int64_t amount);

/* Files this call of the innermost open range under "LABEL [TAG]" instead. */
void prof_tag(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* A range that may end on another thread. Ending it again does nothing. */
prof_span prof_span_begin(const char *label);
void prof_span_end(prof_span span);

/* For an allocator that CUPTI cannot see, such as a pool: it has handed out, or taken back, so many
 * bytes. The report then gives each range's allocations and peak. */
void prof_allocated(enum prof_memory memory, size_t bytes);
void prof_freed(enum prof_memory memory, size_t bytes);

/* Prints the report so far: one label's row, or every label's for NULL. A null `out` is stderr.
 * With `iterations` above 0, it also gives figures for one of so many iterations. */
void prof_print(FILE *out, const char *label, size_t iterations);

/* Saves the profile so far, as .txt, .json, .csv or .html, or into a folder if the path ends in
 * a slash. Returns 0 or an errno value. */
int prof_save(const char *path);

/* The same, with only one label's rows, or all for NULL. If the label has had no call, it writes
 * nothing and returns ENOENT. */
int prof_save_label(const char *path, const char *label);

/* One label's figures so far or, for NULL, those of all calls pooled. Set `stats->size` first.
 * Returns 0, or ENOENT with the figures zeroed if there was no such call, or another errno value.
 */
int prof_query(const char *label, struct prof_stats *stats);

/* Calls `callback` for each label, in order of first entry. Returns 0 or an errno value. */
int prof_query_all(prof_stats_callback callback, void *context);

/* Has `callback` called before the clock is read at each begin and end, on the range's thread, to
 * wait for an accelerator other than CUDA. NULL removes it; a call in progress may still finish. */
void prof_set_sync(prof_sync_callback callback, void *context);

/* PROF_SCOPE("label"); is a range from here to the end of the enclosing block. */
#define PROF_SCOPE(label) PROF_DETAIL_SCOPE(label, __LINE__)

/* The rest of this branch serves PROF_SCOPE, and is not to be used directly. */
#define PROF_DETAIL_SCOPE(label, number) PROF_DETAIL_NUMBERED_SCOPE(label, number)
#define PROF_DETAIL_NUMBERED_SCOPE(label, number)                                                  \
  __attribute__((cleanup(prof_detail_scope_end), unused)) const uint64_t prof_scope_##number =     \
      prof_detail_scope_begin(label, __FILE__, __LINE__, __builtin_frame_address(0))
uint64_t prof_detail_scope_begin(const char *label, const char *file, int line,
                                 const void *frame_pointer);
void prof_detail_scope_end(const uint64_t *token);

#else

/* A result that may go unused with no warning. */
static inline int prof_detail_result(int result) { return result; }

static inline int prof_detail_no_stats(struct prof_stats *stats) {
  memset(&stats->count, 0, sizeof *stats - offsetof(struct prof_stats, count));
  return ENOENT;
}

__attribute__((format(printf, 1, 2))) static inline int prof_detail_no_tag(const char *format,
                                                                           ...) {
  return !format;
}

/* Arguments count as used, and are not evaluated. */
#define PROF_DETAIL_IGNORE(argument) ((void)(0 && ((void)(argument), 0)))
#define prof_enable() ((void)0)
#define prof_disable() ((void)0)
#define prof_reset() ((void)0)
#define prof_step() ((void)0)
#define prof_set_cycle_callback(callback, context)                                                 \
  (PROF_DETAIL_IGNORE(callback), PROF_DETAIL_IGNORE(context))
#define prof_begin(label) PROF_DETAIL_IGNORE(label)
#define prof_end(label) PROF_DETAIL_IGNORE(label)
#define prof_count(name, amount) (PROF_DETAIL_IGNORE(name), PROF_DETAIL_IGNORE(amount))
#define prof_tag(...) PROF_DETAIL_IGNORE(prof_detail_no_tag(__VA_ARGS__))
#define prof_span_begin(label) (PROF_DETAIL_IGNORE(label), (prof_span)prof_detail_result(0))
#define prof_span_end(span) PROF_DETAIL_IGNORE(span)
#define prof_allocated(memory, bytes) (PROF_DETAIL_IGNORE(memory), PROF_DETAIL_IGNORE(bytes))
#define prof_freed(memory, bytes) (PROF_DETAIL_IGNORE(memory), PROF_DETAIL_IGNORE(bytes))
#define prof_print(out, label, iterations)                                                         \
  (PROF_DETAIL_IGNORE(out), PROF_DETAIL_IGNORE(label), PROF_DETAIL_IGNORE(iterations))
#define prof_save(path) (PROF_DETAIL_IGNORE(path), prof_detail_result(0))
#define prof_save_label(path, label) (PROF_DETAIL_IGNORE(label), prof_save(path))
#define prof_query(label, stats) (PROF_DETAIL_IGNORE(label), prof_detail_no_stats(stats))
#define prof_query_all(callback, context)                                                          \
  (PROF_DETAIL_IGNORE(callback), PROF_DETAIL_IGNORE(context), prof_detail_result(0))
#define prof_set_sync(callback, context) (PROF_DETAIL_IGNORE(callback), PROF_DETAIL_IGNORE(context))
#define PROF_SCOPE(label) PROF_DETAIL_IGNORE(label)

#endif

#ifdef __cplusplus
}
#endif

#endif
