/* Hardware metrics of NVIDIA GPUs. Link with -lprofrt, or compile it away with -DPROF_DISABLE.
 *
 *   if (prof_hw_enabled()) prof_hw_init("step", NULL);
 *   do {
 *     prof_hw_begin_pass();
 *     step(); // the same work each time
 *     prof_hw_end_pass();
 *   } while (!prof_hw_all_passes_submitted());
 *   prof_hw_finalize(stderr);
 *
 * A process has one measurement at a time, which belongs to the thread that began it. On a thread
 * with none, or after a failure, the loop runs once. Every function is thread-safe, and leaves
 * errno alone. */
#ifndef PROF_HW_H
#define PROF_HW_H

#include <errno.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifndef PROF_DISABLE

/* Whether the user asked for metrics: by PROF_HW_METRICS or, if that is unset, ENABLE_METRICS. */
int prof_hw_enabled(void);

/* Begins a measurement on the thread's current CUDA context, which must exist. `metrics` is a list
 * with commas; NULL stands for the list in PROF_HW_METRICS, or else the defaults. Both strings are
 * copied. Returns 0, ECANCELED under PROF_HW_METRICS=0, or, with a message on standard error:
 *   ENODEV   no driver or no usable context     EACCES  no permission for the counters
 *   ENOTSUP  no CUPTI, or an unsuitable device  EBUSY   the counters are in use
 *   EINVAL   a bad name, or calls out of order  ENOMEM, EIO  anything else */
int prof_hw_init(const char *label, const char *metrics);

/* Put these around the work. A pass after the last one that is needed is not measured. */
void prof_hw_begin_pass(void);
void prof_hw_end_pass(void);

/* 0 only while the thread's measurement needs another pass. */
int prof_hw_all_passes_submitted(void);

/* Ends the measurement and prints its metrics. A null `out` is stderr. Returns 0, ECANCELED if the
 * thread has no measurement, or one of the values above if it failed. */
int prof_hw_finalize(FILE *out);

#else

/* Arguments count as used, and are not evaluated. A result may go unused without a warning. */
static inline int prof_detail_hw_result(int result) { return result; }
#define PROF_DETAIL_HW_IGNORE(argument) ((void)(0 && ((void)(argument), 0)))
#define prof_hw_enabled() prof_detail_hw_result(0)
#define prof_hw_init(label, metrics)                                                               \
  (PROF_DETAIL_HW_IGNORE(label), PROF_DETAIL_HW_IGNORE(metrics), prof_detail_hw_result(ECANCELED))
#define prof_hw_begin_pass() ((void)0)
#define prof_hw_end_pass() ((void)0)
#define prof_hw_all_passes_submitted() prof_detail_hw_result(1)
#define prof_hw_finalize(out) (PROF_DETAIL_HW_IGNORE(out), prof_detail_hw_result(ECANCELED))

#endif

#ifdef __cplusplus
}
#endif

#endif
