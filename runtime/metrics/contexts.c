/* The functions of <prof/metrics.h>: the lock, the depth, and the delivery of records. */
#include <pthread.h>
#include <stdio.h>
#include <time.h>

#include "base/sanitizers.h"
#include "base/standard_error.h"
#include "base/wait.h"
#include "config/run.h"
#include "metrics/float_state.h"
#include "metrics/record.h"
#include "process/lifecycle.h"

/* A runtime context is one of these too, with a depth of 1 from its first increment. */
struct prof_metrics {
  struct scratch memory;
  prof_detail_caller caller;
  prof_metrics_callback callback;
  void *context;
  /* The process that the lock and the record belong to. It is 0 while a forked child resets
   * them. */
  _Atomic uint64_t pid;
  pthread_mutex_t lock; /* guards the rest */
  uint64_t depth;
  uint64_t start_ns, steady_start_ns; /* the time of day may jump, and a duration must not */
  struct record record;
  bool has_failed; /* the last call of the callback failed */
  char message[METRICS_MESSAGE_SIZE];
};

struct visit {
  struct write write;
  int saved_errno;
  uint64_t float_state;
  sigset_t signals; /* a handler that jumped out would leave the lock held */
};

/* Another thread may have held the lock at the fork, half way through a write. */
static void start_afresh_in_child(prof_metrics *metrics) {
  for (struct wait wait = wait_at_most(NO_DEADLINE); metrics->pid != this_run.pid;) {
    uint64_t parent = metrics->pid;
    if (!parent || parent == this_run.pid ||
        !atomic_compare_exchange_strong(&metrics->pid, &parent, 0)) {
      wait_nap(&wait);
      continue;
    }
    pthread_mutex_init(&metrics->lock, NULL);
    metrics->record = (struct record){0};
    metrics->pid = this_run.pid;
  }
}

static struct visit begin_visit(prof_metrics *metrics, const char *file, int line) {
  struct visit visit = {.write = {&metrics->record, {file, line}, metrics->message},
                        .saved_errno = errno,
                        .float_state = float_state_set_aside()};
  system_block_signals(&visit.signals);
  sanitizers_pause();
  start_afresh_in_child(metrics);
  pthread_mutex_lock(&metrics->lock);
  return visit;
}

static int end_visit(prof_metrics *metrics, const struct visit *visit, int result) {
  pthread_mutex_unlock(&metrics->lock);
  sanitizers_resume();
  system_restore_signals(&visit->signals);
  float_state_restore(visit->float_state);
  errno = visit->saved_errno;
  return result;
}

static int check_open(const prof_metrics *metrics, const struct visit *visit) {
  return metrics->depth ? 0
                        : write_refuse(&visit->write, EPERM,
                                       "no context is open; call prof_metrics_enter first");
}

EXPORTED prof_metrics *prof_detail_metrics_new(prof_detail_caller caller,
                                               prof_metrics_callback callback, void *context) {
  lifecycle_start();
  int saved_errno = errno;
  struct scratch memory = {0};
  prof_metrics *metrics = callback ? scratch_allocate(&memory, 1, sizeof *metrics) : NULL;
  if (metrics)
    *metrics = (prof_metrics){.memory = memory,
                              .caller = caller,
                              .callback = callback,
                              .context = context,
                              .pid = this_run.pid,
                              .lock = PTHREAD_MUTEX_INITIALIZER};
  else
    warn("a metrics context was not made, for want of %s", callback ? "memory" : "a callback");
  errno = saved_errno;
  return metrics;
}

EXPORTED void prof_metrics_free(prof_metrics *metrics) {
  if (!metrics) return;
  start_afresh_in_child(metrics);
  struct scratch memory = metrics->memory;
  pthread_mutex_destroy(&metrics->lock);
  scratch_free(&metrics->record.memory);
  scratch_free(&memory);
}

static void deepen(prof_metrics *metrics) {
  if (metrics->depth++) return;
  metrics->start_ns = system_time_ns(CLOCK_REALTIME);
  metrics->steady_start_ns = system_time_ns(CLOCK_MONOTONIC);
}

EXPORTED int prof_metrics_enter(prof_metrics *metrics) {
  if (!metrics) return EINVAL;
  struct visit visit = begin_visit(metrics, NULL, 0);
  deepen(metrics);
  return end_visit(metrics, &visit, 0);
}

/* Releases the lock around the callback, so that it may use the context. Of a series of failures,
 * only the first gives a warning. */
static int deliver(prof_metrics *metrics, struct visit *visit, int status) {
  struct record record = metrics->record;
  uint64_t duration = system_time_ns(CLOCK_MONOTONIC) - metrics->steady_start_ns;
  struct prof_record shown = {sizeof shown, metrics->start_ns, metrics->start_ns + duration, status,
                              (const struct prof_metric *)record.metrics.first};
  metrics->record = (struct record){0};
  end_visit(metrics, visit, 0);
  /* In C++ prof_detail_call catches everything, which would abort a thread's cancellation. */
  int cancel_state;
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
  int result = metrics->caller(metrics->callback, &shown, metrics->context);
  pthread_setcancelstate(cancel_state, NULL);
  scratch_free(&record.memory);

  errno = visit->saved_errno;
  *visit = begin_visit(metrics, NULL, 0);
  if (result && !metrics->has_failed)
    warn("a metrics callback failed with %d, so its record may be lost; the program goes on",
         result);
  metrics->has_failed = result;
  return result ? write_refuse(&visit->write, ECANCELED, "the callback failed with %d", result) : 0;
}

EXPORTED int prof_metrics_exit(prof_metrics *metrics, int status) {
  if (!metrics) return EINVAL;
  struct visit visit = begin_visit(metrics, NULL, 0);
  int error = check_open(metrics, &visit);
  if (!error && --metrics->depth == 0) error = deliver(metrics, &visit, status);
  return end_visit(metrics, &visit, error);
}

EXPORTED int prof_metrics_in_progress(prof_metrics *metrics) {
  if (!metrics) return 0;
  struct visit visit = begin_visit(metrics, NULL, 0);
  return end_visit(metrics, &visit, metrics->depth > 0);
}

EXPORTED const char *prof_metrics_error(prof_metrics *metrics, char *buffer, size_t size) {
  if (!buffer || !size) return "";
  if (!metrics) {
    snprintf(buffer, size, "the context is NULL");
    return buffer;
  }
  struct visit visit = begin_visit(metrics, NULL, 0);
  snprintf(buffer, size, "%s", metrics->message);
  end_visit(metrics, &visit, 0);
  return buffer;
}

EXPORTED int prof_detail_metrics_increment(const char *file, int line, prof_metrics *metrics,
                                           const char *name, struct prof_value amount) {
  if (!metrics) return EINVAL;
  struct visit visit = begin_visit(metrics, file, line);
  int error = check_open(metrics, &visit);
  if (!error) error = record_increment(&visit.write, (struct prof_field){name, amount}, NULL, 0);
  return end_visit(metrics, &visit, error);
}

EXPORTED int prof_detail_metrics_update(const char *file, int line, int only_outer,
                                        prof_metrics *metrics, const struct prof_field *fields,
                                        size_t count, int overwrite) {
  if (!metrics) return EINVAL;
  struct visit visit = begin_visit(metrics, file, line);
  int error = check_open(metrics, &visit);
  if (!error && (!only_outer || metrics->depth == 1))
    error =
        record_update(&visit.write, fields, count, overwrite ? IF_SET_OVERWRITE : IF_SET_REFUSE);
  return end_visit(metrics, &visit, error);
}

EXPORTED int prof_detail_metrics_set(const char *file, int line, prof_metrics *metrics,
                                     const char *name, struct prof_value value, int overwrite) {
  return prof_detail_metrics_update(file, line, 0, metrics, &(struct prof_field){name, value}, 1,
                                    overwrite);
}

static int add_item(struct place place, prof_metrics *metrics, const char *name,
                    enum prof_kind kind, struct prof_field item, size_t most_items) {
  if (!metrics) return EINVAL;
  struct visit visit = begin_visit(metrics, place.file, place.line);
  int error = kind == PROF_TOP_N ? 0 : check_open(metrics, &visit);
  if (metrics->depth) error = record_add_item(&visit.write, name, kind, item, most_items);
  return end_visit(metrics, &visit, error);
}

EXPORTED int prof_detail_metrics_set_key_value(const char *file, int line, prof_metrics *metrics,
                                               const char *name, const char *key,
                                               struct prof_value value) {
  return add_item((struct place){file, line}, metrics, name, PROF_MAP,
                  (struct prof_field){key, value}, 0);
}

EXPORTED int prof_detail_metrics_add_to_set(const char *file, int line, prof_metrics *metrics,
                                            const char *name, struct prof_value value) {
  return add_item((struct place){file, line}, metrics, name, PROF_SET,
                  (struct prof_field){NULL, value}, 0);
}

EXPORTED int prof_detail_metrics_add_top_n(const char *file, int line, prof_metrics *metrics,
                                           const char *name, const char *key,
                                           struct prof_value value, size_t n) {
  return add_item((struct place){file, line}, metrics, name, PROF_TOP_N,
                  (struct prof_field){key, value}, n);
}

EXPORTED prof_runtime_metrics *prof_detail_runtime_metrics_new(prof_detail_caller caller,
                                                               prof_metrics_callback callback,
                                                               void *context) {
  return (prof_runtime_metrics *)prof_detail_metrics_new(caller, callback, context);
}

EXPORTED void prof_runtime_metrics_free(prof_runtime_metrics *metrics) {
  prof_metrics_free((prof_metrics *)metrics);
}

EXPORTED const char *prof_runtime_metrics_error(prof_runtime_metrics *metrics, char *buffer,
                                                size_t size) {
  return prof_metrics_error((prof_metrics *)metrics, buffer, size);
}

EXPORTED int prof_detail_runtime_metrics_increment(const char *file, int line,
                                                   prof_runtime_metrics *metrics, const char *name,
                                                   struct prof_value amount,
                                                   const struct prof_field *extra_fields,
                                                   size_t count) {
  prof_metrics *self = (prof_metrics *)metrics;
  if (!self) return EINVAL;
  struct visit visit = begin_visit(self, file, line);
  int error =
      record_increment(&visit.write, (struct prof_field){name, amount}, extra_fields, count);
  if (!error && !self->depth) deepen(self);
  return end_visit(self, &visit, error);
}

EXPORTED int prof_runtime_metrics_finish(prof_runtime_metrics *metrics) {
  prof_metrics *self = (prof_metrics *)metrics;
  if (!self) return EINVAL;
  struct visit visit = begin_visit(self, NULL, 0);
  int error = self->depth && --self->depth == 0 ? deliver(self, &visit, 0) : 0;
  return end_visit(self, &visit, error);
}
