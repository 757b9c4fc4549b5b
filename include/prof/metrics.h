/* Metrics contexts: a record of facts for each request or step. Link with -lprofrt, or compile them
 * away with -DPROF_DISABLE.
 *
 * Any thread may use a context, but not from a signal handler. Its depth and its record are shared,
 * so requests that overlap need a context each. Strings are copied, and errno is left alone.
 *
 * A function that returns an int, other than prof_metrics_in_progress, gives 0 or one of these:
 *   EPERM   no context is open        EEXIST  the metric is already set
 *   ERANGE  an integer would overflow ENOMEM  out of memory
 *   EINVAL  a bad argument, or another kind of value than the name already has
 * After an error the record is as it was, and prof_metrics_error tells more. */
#ifndef PROF_METRICS_H
#define PROF_METRICS_H

#include <errno.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#include <exception>
extern "C" {
#endif

typedef struct prof_metrics prof_metrics;
typedef struct prof_runtime_metrics prof_runtime_metrics;

enum prof_kind { PROF_INTEGER = 1, PROF_DOUBLE, PROF_STRING, PROF_MAP, PROF_SET, PROF_TOP_N };

/* Made by the three functions below. This and prof_field are passed by value, and never grow. */
struct prof_value {
  enum prof_kind kind;
  union {
    int64_t integer;
    double real;
    const char *string;
    const struct prof_metric *items; /* the first of a map, a set or a top N */
  } as;
};

struct prof_field {
  const char *name;
  struct prof_value value;
};

/* One of a list, in order of first write or, in a top N, descending. */
struct prof_metric {
  size_t size; /* of the struct, which later releases may lengthen */
  const struct prof_metric *next;
  const char *name; /* or an item's key; NULL in a set */
  struct prof_value value;
};

struct prof_record {
  size_t size;
  uint64_t start_ns, end_ns; /* since 1970 */
  int status;                /* as given to the outermost exit */
  const struct prof_metric *metrics;
};

/* The record lasts until the callback returns, and the context may be used meanwhile, but not
 * freed. A result other than 0, or an exception, is reported on standard error, and the call that
 * delivered the record returns ECANCELED. */
typedef int (*prof_metrics_callback)(const struct prof_record *record, void *context);

/* The status that prof::MetricsScope gives when an exception is leaving. */
#define PROF_STATUS_EXCEPTION (-1)

static inline struct prof_value prof_integer(int64_t integer) {
  struct prof_value value = {PROF_INTEGER, {integer}};
  return value;
}

static inline struct prof_value prof_double(double real) {
  struct prof_value value = {PROF_DOUBLE, {0}};
  value.as.real = real;
  return value;
}

static inline struct prof_value prof_string(const char *string) {
  struct prof_value value = {PROF_STRING, {0}};
  value.as.string = string;
  return value;
}

/* Names with "detail" in them serve the macros, and are not to be used directly. */
typedef int (*prof_detail_caller)(prof_metrics_callback, const struct prof_record *, void *);

/* Compiled with the program, so that in C++ no exception crosses the runtime. */
static inline int prof_detail_call(prof_metrics_callback callback, const struct prof_record *record,
                                   void *context) {
#if defined(__cplusplus) && defined(__cpp_exceptions)
  try {
    return callback(record, context);
  } catch (...) {
    return ECANCELED;
  }
#else
  return callback(record, context);
#endif
}

#ifndef PROF_DISABLE

/* (callback, context): NULL with no memory, or no callback. Freeing a context drops its open
 * record; NULL is allowed. */
#define prof_metrics_new(...) prof_detail_metrics_new(prof_detail_call, __VA_ARGS__)
void prof_metrics_free(prof_metrics *metrics);

/* These nest, and share one record. The outermost exit gives it to the callback. */
int prof_metrics_enter(prof_metrics *metrics);
int prof_metrics_exit(prof_metrics *metrics, int status);
int prof_metrics_in_progress(prof_metrics *metrics);

/* (metrics, name, amount): adds an integer or a double, from 0. */
#define prof_metrics_increment(...) prof_detail_metrics_increment(__FILE__, __LINE__, __VA_ARGS__)

/* (metrics, name, value, overwrite) */
#define prof_metrics_set(...) prof_detail_metrics_set(__FILE__, __LINE__, __VA_ARGS__)

/* (metrics, fields, count, overwrite): sets all or none. The second does so only at depth 1, and
 * deeper does nothing. */
#define prof_metrics_update(...) prof_detail_metrics_update(__FILE__, __LINE__, 0, __VA_ARGS__)
#define prof_metrics_update_outer(...)                                                             \
  prof_detail_metrics_update(__FILE__, __LINE__, 1, __VA_ARGS__)

/* (metrics, name, key, value): a later value replaces the key's earlier one. */
#define prof_metrics_set_key_value(...)                                                            \
  prof_detail_metrics_set_key_value(__FILE__, __LINE__, __VA_ARGS__)

/* (metrics, name, value) */
#define prof_metrics_add_to_set(...) prof_detail_metrics_add_to_set(__FILE__, __LINE__, __VA_ARGS__)

/* (metrics, name, key, value, n): keeps the pairs with the n largest numbers. The first call's n
 * holds, and 0 stands for 25. Outside a context it does nothing, and returns 0. */
#define prof_metrics_add_top_n(...) prof_detail_metrics_add_top_n(__FILE__, __LINE__, __VA_ARGS__)

/* Copies the message of the context's latest error, as much as fits, and returns `buffer`. */
const char *prof_metrics_error(prof_metrics *metrics, char *buffer, size_t size);

/* A runtime context needs no enter: its clock starts at the first increment. */
#define prof_runtime_metrics_new(...) prof_detail_runtime_metrics_new(prof_detail_call, __VA_ARGS__)
void prof_runtime_metrics_free(prof_runtime_metrics *metrics);

/* (metrics, name, amount, extra_fields, count): an extra field keeps its first value. */
#define prof_runtime_metrics_increment(...)                                                        \
  prof_detail_runtime_metrics_increment(__FILE__, __LINE__, __VA_ARGS__)

/* Delivers the record, with status 0, and clears it. Does nothing if it is empty. */
int prof_runtime_metrics_finish(prof_runtime_metrics *metrics);
const char *prof_runtime_metrics_error(prof_runtime_metrics *metrics, char *buffer, size_t size);

/* A callback whose context is a path. It appends the record to that file as one line of JSON. */
int prof_metrics_to_json_lines(const struct prof_record *record, void *path);

/* A context for that: a copy of the path that lasts, and starts from the folder that the program
 * started in. In a job of several ranks, .rRANK goes before its extension. NULL with no memory. */
void *prof_json_lines_path(const char *path);

prof_metrics *prof_detail_metrics_new(prof_detail_caller caller, prof_metrics_callback callback,
                                      void *context);
prof_runtime_metrics *prof_detail_runtime_metrics_new(prof_detail_caller caller,
                                                      prof_metrics_callback callback,
                                                      void *context);
int prof_detail_metrics_increment(const char *file, int line, prof_metrics *metrics,
                                  const char *name, struct prof_value amount);
int prof_detail_metrics_set(const char *file, int line, prof_metrics *metrics, const char *name,
                            struct prof_value value, int overwrite);
int prof_detail_metrics_update(const char *file, int line, int only_outer, prof_metrics *metrics,
                               const struct prof_field *fields, size_t count, int overwrite);
int prof_detail_metrics_set_key_value(const char *file, int line, prof_metrics *metrics,
                                      const char *name, const char *key, struct prof_value value);
int prof_detail_metrics_add_to_set(const char *file, int line, prof_metrics *metrics,
                                   const char *name, struct prof_value value);
int prof_detail_metrics_add_top_n(const char *file, int line, prof_metrics *metrics,
                                  const char *name, const char *key, struct prof_value value,
                                  size_t n);
int prof_detail_runtime_metrics_increment(const char *file, int line, prof_runtime_metrics *metrics,
                                          const char *name, struct prof_value amount,
                                          const struct prof_field *extra_fields, size_t count);

#else

/* Arguments count as used, and are not evaluated. Every call succeeds. */
static inline int prof_detail_unevaluated(int first, ...) { return first; }
static inline int prof_detail_nothing(int zero) { return zero; }
static inline void *prof_detail_no_context(int zero) {
  static char stand_in;
  return &stand_in + zero;
}
static inline const char *prof_detail_no_error(char *buffer, size_t size) {
  if (buffer && size) *buffer = 0;
  return "";
}
#define PROF_DETAIL_NOTHING(...) prof_detail_nothing(0 && prof_detail_unevaluated(0, __VA_ARGS__))

#define prof_metrics_new(...)                                                                      \
  ((prof_metrics *)prof_detail_no_context(PROF_DETAIL_NOTHING(__VA_ARGS__)))
#define prof_runtime_metrics_new(...)                                                              \
  ((prof_runtime_metrics *)prof_detail_no_context(PROF_DETAIL_NOTHING(__VA_ARGS__)))
#define prof_metrics_error(metrics, buffer, size)                                                  \
  (PROF_DETAIL_NOTHING(metrics), prof_detail_no_error(buffer, size))
#define prof_json_lines_path(path) prof_detail_no_context(PROF_DETAIL_NOTHING(path))
#define prof_runtime_metrics_error prof_metrics_error
#define prof_metrics_free PROF_DETAIL_NOTHING
#define prof_metrics_enter PROF_DETAIL_NOTHING
#define prof_metrics_exit PROF_DETAIL_NOTHING
#define prof_metrics_in_progress PROF_DETAIL_NOTHING
#define prof_metrics_increment PROF_DETAIL_NOTHING
#define prof_metrics_set PROF_DETAIL_NOTHING
#define prof_metrics_update PROF_DETAIL_NOTHING
#define prof_metrics_update_outer PROF_DETAIL_NOTHING
#define prof_metrics_set_key_value PROF_DETAIL_NOTHING
#define prof_metrics_add_to_set PROF_DETAIL_NOTHING
#define prof_metrics_add_top_n PROF_DETAIL_NOTHING
#define prof_runtime_metrics_free PROF_DETAIL_NOTHING
#define prof_runtime_metrics_increment PROF_DETAIL_NOTHING
#define prof_runtime_metrics_finish PROF_DETAIL_NOTHING

static inline int prof_metrics_to_json_lines(const struct prof_record *record, void *path) {
  return PROF_DETAIL_NOTHING(record, path);
}

#endif

#ifdef __cplusplus
}

namespace prof {

/* Enters now, and exits at the end of the block. */
class MetricsScope {
public:
  explicit MetricsScope(prof_metrics *metrics) : metrics_(metrics), exceptions_(exceptions()) {
    prof_metrics_enter(metrics_);
  }
  ~MetricsScope() {
    prof_metrics_exit(metrics_, exceptions() > exceptions_ ? PROF_STATUS_EXCEPTION : 0);
  }
  MetricsScope(const MetricsScope &) = delete;
  MetricsScope &operator=(const MetricsScope &) = delete;

private:
#ifdef __cpp_lib_uncaught_exceptions
  static int exceptions() { return std::uncaught_exceptions(); }
#else
  static int exceptions() { return std::uncaught_exception(); }
#endif

  prof_metrics *metrics_;
  int exceptions_;
};

} // namespace prof
#endif

#endif
