/* Part of rewritten.h: the calls that the runtime must hear of. The rewriter turns `f(x)` into
 * `MACRO(f, x)`. */
#ifndef PROF_REWRITTEN_EVENTS_H
#define PROF_REWRITTEN_EVENTS_H

#include "constants.h"

/* The return address, by which the runtime knows a frame, lies just above the frame pointer. */
#define PROF_REWRITTEN_FRAME ((const char *)__builtin_frame_address(0) + sizeof(void *))

/* Not inlined, so that a variable that holds its result is set once, and survives a longjmp. */
static __attribute__((__noinline__, __no_instrument_function__, __unused__)) __UINT64_TYPE__
prof_rewritten_notify(unsigned event, __UINT64_TYPE__ value) {
  return prof_rewritten_gate() ? prof_rewritten_link.notify(event, value) : 0;
}

/* It wraps one argument of the watched call and returns it, so that the event is reported after
 * that argument has been evaluated. */
PROF_REWRITTEN_INLINE int prof_rewritten_at_frame(unsigned event, const char *frame, int argument) {
  prof_rewritten_notify(event, (__UINTPTR_TYPE__)frame);
  return argument;
}

#define PROF_REWRITTEN_SETJMP(function, ...)                                                       \
  __extension__({                                                                                  \
    __UINT64_TYPE__ prof_mark = prof_rewritten_notify(PROF_ABI_BEFORE_SETJMP, 0);                  \
    int prof_result = function(__VA_ARGS__);                                                       \
    if (prof_result) prof_rewritten_notify(PROF_ABI_JUMP_LANDED, prof_mark);                       \
    prof_result;                                                                                   \
  })
#define PROF_REWRITTEN_LONGJMP(function, place, ...)                                               \
  function(place,                                                                                  \
           prof_rewritten_at_frame(PROF_ABI_BEFORE_LONGJMP, PROF_REWRITTEN_FRAME, __VA_ARGS__))
#define PROF_REWRITTEN_EXIT(function, ...)                                                         \
  function(prof_rewritten_at_frame(PROF_ABI_EXITING, PROF_REWRITTEN_FRAME, __VA_ARGS__))
#define PROF_REWRITTEN_ERR(function, status, ...)                                                  \
  function(prof_rewritten_at_frame(PROF_ABI_EXITING, PROF_REWRITTEN_FRAME, status), __VA_ARGS__)

PROF_REWRITTEN_INLINE void prof_rewritten_leave_main(const char *const *frame) {
  prof_rewritten_at_frame(PROF_ABI_EXITING, *frame, 0);
}
#define PROF_REWRITTEN_MAIN                                                                        \
  __attribute__((__cleanup__(prof_rewritten_leave_main), __unused__)) const char *prof_main =      \
      PROF_REWRITTEN_FRAME;

PROF_REWRITTEN_INLINE int prof_rewritten_duplicated(int descriptor) {
  prof_rewritten_notify(PROF_ABI_DUPLICATED_TO, (__UINT64_TYPE__)descriptor);
  return descriptor;
}
PROF_REWRITTEN_INLINE struct _IO_FILE *prof_rewritten_reopened(struct _IO_FILE *stream) {
  prof_rewritten_notify(PROF_ABI_REOPENED, (__UINTPTR_TYPE__)stream);
  return stream;
}
#define PROF_REWRITTEN_DUP(function, ...) prof_rewritten_duplicated(function(__VA_ARGS__))
#define PROF_REWRITTEN_FREOPEN(function, ...) prof_rewritten_reopened(function(__VA_ARGS__))

PROF_REWRITTEN_RARE void *prof_rewritten_action_set(int number, void *handler, void *action) {
  struct prof_abi_signal_call call;
  call.previous_handler = handler;
  call.previous_action = action;
  call.number = number;
  prof_rewritten_notify(PROF_ABI_SIGNAL_ACTION_SET, (__UINTPTR_TYPE__)&call);
  return call.previous_handler;
}

/* These are functions, since a macro would split an argument such as a compound literal. */
typedef void (*prof_rewritten_handler)(int);
PROF_REWRITTEN_RARE prof_rewritten_handler
prof_rewritten_signal(prof_rewritten_handler (*set)(int, prof_rewritten_handler), int number,
                      prof_rewritten_handler handler) {
  return (prof_rewritten_handler)prof_rewritten_action_set(number, (void *)set(number, handler), 0);
}
struct sigaction;
PROF_REWRITTEN_RARE int
prof_rewritten_sigaction(int (*set)(int, const struct sigaction *, struct sigaction *), int number,
                         const struct sigaction *action, struct sigaction *previous) {
  int result = set(number, action, previous);
  if (!result) prof_rewritten_action_set(number, 0, previous);
  return result;
}
#define PROF_REWRITTEN_SIGNAL prof_rewritten_signal
#define PROF_REWRITTEN_SIGACTION prof_rewritten_sigaction

#define PROF_REWRITTEN_CAPTURE(function, stream, ...)                                              \
  __extension__({                                                                                  \
    struct CUstream_st *prof_stream = (stream);                                                    \
    __typeof__(function(prof_stream, ##__VA_ARGS__)) prof_result =                                 \
        (prof_rewritten_notify(PROF_ABI_CAPTURE_BEGINS, (__UINTPTR_TYPE__)prof_stream),            \
         function(prof_stream, ##__VA_ARGS__));                                                    \
    if (prof_result && (int)prof_result != PROF_CUDA_ALREADY_CAPTURING)                            \
      prof_rewritten_notify(PROF_ABI_CAPTURE_ENDED, (__UINTPTR_TYPE__)prof_stream);                \
    prof_result;                                                                                   \
  })
#define PROF_REWRITTEN_END_CAPTURE(function, stream, ...)                                          \
  __extension__({                                                                                  \
    struct CUstream_st *prof_stream = (stream);                                                    \
    __typeof__(function(prof_stream, ##__VA_ARGS__)) prof_result =                                 \
        function(prof_stream, ##__VA_ARGS__);                                                      \
    if ((int)prof_result != PROF_CUDA_WRONG_THREAD)                                                \
      prof_rewritten_notify(PROF_ABI_CAPTURE_ENDED, (__UINTPTR_TYPE__)prof_stream);                \
    prof_result;                                                                                   \
  })

/* The program may also call a CUDA host function directly, so only the driver is given a wrapper
 * that reports it. A macro cannot define a function at the call, so each file has a fixed pool of
 * wrappers. When those run out, the runtime still recognises the driver's threads. A stream's
 * callback takes all three arguments, and a host function only the first. */
typedef void (*prof_rewritten_callback)(void *, int, void *);
enum { PROF_REWRITTEN_WRAPPERS = 8 };

PROF_REWRITTEN_RARE prof_rewritten_callback *prof_rewritten_wrapped(void) {
  static prof_rewritten_callback functions[PROF_REWRITTEN_WRAPPERS];
  return functions;
}

#define PROF_REWRITTEN_WRAPPER(index)                                                              \
  PROF_REWRITTEN_RARE void prof_rewritten_wrapper_##index(void *first, int second, void *third) {  \
    prof_rewritten_notify(PROF_ABI_HOST_FUNCTION, 1);                                              \
    __atomic_load_n(prof_rewritten_wrapped() + (index), __ATOMIC_ACQUIRE)(first, second, third);   \
    prof_rewritten_notify(PROF_ABI_HOST_FUNCTION, 0);                                              \
  }
PROF_REWRITTEN_WRAPPER(0)
PROF_REWRITTEN_WRAPPER(1)
PROF_REWRITTEN_WRAPPER(2)
PROF_REWRITTEN_WRAPPER(3)
PROF_REWRITTEN_WRAPPER(4)
PROF_REWRITTEN_WRAPPER(5)
PROF_REWRITTEN_WRAPPER(6)
PROF_REWRITTEN_WRAPPER(7)

PROF_REWRITTEN_RARE prof_rewritten_callback prof_rewritten_wrap(prof_rewritten_callback function) {
  static const prof_rewritten_callback wrappers[PROF_REWRITTEN_WRAPPERS] = {
      prof_rewritten_wrapper_0, prof_rewritten_wrapper_1, prof_rewritten_wrapper_2,
      prof_rewritten_wrapper_3, prof_rewritten_wrapper_4, prof_rewritten_wrapper_5,
      prof_rewritten_wrapper_6, prof_rewritten_wrapper_7};
  int i;
  for (i = 0; i < PROF_REWRITTEN_WRAPPERS; i++) {
    prof_rewritten_callback held = 0;
    if (__atomic_compare_exchange_n(prof_rewritten_wrapped() + i, &held, function, 0,
                                    __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE) ||
        held == function)
      return wrappers[i];
  }
  return function;
}

/* Compilers accept any cast of a function that goes through this type. */
#define PROF_REWRITTEN_CAST(type, function) ((type)(void (*)(void))(function))
#define PROF_REWRITTEN_HOST_FUNCTION(function, stream, callback, ...)                              \
  function(stream,                                                                                 \
           PROF_REWRITTEN_CAST(__typeof__(&*callback), prof_rewritten_wrap(PROF_REWRITTEN_CAST(    \
                                                           prof_rewritten_callback, callback))),   \
           __VA_ARGS__)

#endif
