/* What instrumented code calls. This is the one definition, shared by the plugin and the runtime;
 * programs use <prof/prof.h> instead.
 *
 * An object built by one release runs with every later runtime. So nothing here changes meaning:
 * new events and flags may be added, and anything else needs a new PROF_ABI_VERSION, which the
 * runtime serves beside the old ones. */
#ifndef PROF_ABI_H
#define PROF_ABI_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define PROF_ABI_VERSION 1
#define PROF_ABI_SONAME "libprofrt.so.1"

/* The gate is a word of the runtime's that instrumented code tests before it calls. It is 0 only
 * while a module has no runtime, and it takes a new value whenever recording is switched. */
#define PROF_ABI_GATE_OPEN 1u

enum prof_abi_site_flag {
  PROF_ABI_SITE_NOSYNC = 1,     /* never wait for the device */
  PROF_ABI_SITE_MARKER_END = 2, /* a marker that ends its label */
  /* A range around a call, from calls=. It comes with NOSYNC, which PROF_SYNC then overrides. */
  PROF_ABI_SITE_AROUND_CALL = 4,
};

/* One for each instrumented function and each marker, in writable static storage. */
struct prof_abi_site {
  void *resolved; /* the runtime's; starts null */
  /* The runtime's; starts 0. A marker calls only when the gate differs. A function may
   * set it to PROF_ABI_GATE_OPEN, and need not call any more once the runtime has cleared it. */
  uint32_t idle_gate;
  uint32_t notes; /* the runtime's; starts 0 */
  const char *label;
  const char *file;
  uint32_t line;
  uint32_t flags; /* enum prof_abi_site_flag */
};

/* Reported whenever the gate is not 0. The runtime ignores an event that it does not know. */
enum prof_abi_event {
  PROF_ABI_BEFORE_SETJMP = 1,     /* returns the value for PROF_ABI_JUMP_LANDED */
  PROF_ABI_JUMP_LANDED = 2,       /* setjmp has returned again */
  PROF_ABI_BEFORE_LONGJMP = 3,    /* no value */
  PROF_ABI_CAUGHT = 4,            /* a catch clause begins; the value is its frame */
  PROF_ABI_EXITING = 5,           /* exit is about to be called, or main to return; the frame */
  PROF_ABI_DUPLICATED_TO = 6,     /* dup2 or dup3 has returned this descriptor */
  PROF_ABI_REOPENED = 7,          /* freopen has returned this stream */
  PROF_ABI_COROUTINE_RESUME = 8,  /* these three take the result of prof_abi_coroutine, */
  PROF_ABI_COROUTINE_SUSPEND = 9, /* and may be repeated */
  PROF_ABI_COROUTINE_END = 10,
  PROF_ABI_CAPTURE_BEGINS = 11,    /* this CUDA stream is about to be captured */
  PROF_ABI_CAPTURE_ENDED = 12,     /* and is no longer, or never was */
  PROF_ABI_HOST_FUNCTION = 13,     /* 1 on entering a CUDA host function, 0 on leaving it */
  PROF_ABI_FIND_COUNTERS = 14,     /* see struct prof_abi_counted_file */
  PROF_ABI_SIGNAL_ACTION_SET = 15, /* see struct prof_abi_signal_call */
  /* At the start, from each source file that was compiled with patterns: the address of a text with
   * a line for each, such as "+calls=MPI_*" if it matched there, or "-calls=MPI_*" if not. */
  PROF_ABI_PATTERNS = 16,
};

/* Its address is reported when signal or sigaction has returned. The runtime changes what the
 * program is about to be shown, so that its own handler reads as the default action. */
struct prof_abi_signal_call {
  void *previous_handler; /* the result of signal, or null */
  void *previous_action;  /* the struct sigaction that has been filled in, or null */
  int number;
};

struct prof_abi_counted_function {
  const char *label;
  const char *symbol; /* its linkage name; may be null */
  const char *file;
  uint32_t line;
};

/* One for each source file that counts calls, in writable static storage. With its address,
 * PROF_ABI_FIND_COUNTERS returns that of the calling thread's counters: a uint64_t for each
 * function, which last for good. The code keeps that in a thread-local variable, and adds to them
 * directly. A result of 0 means that this call cannot be counted, and is not to be kept. */
struct prof_abi_counted_file {
  void *resolved; /* the runtime's; starts null */
  const struct prof_abi_counted_function *functions;
  uint32_t function_count;
};

/* `frame` is the address of the function's return address. It is compared, never followed.
 * The result goes to prof_abi_end, unless it is 0. */
uint64_t prof_abi_begin(struct prof_abi_site *site, const void *frame);
void prof_abi_end(uint64_t token);
void prof_abi_marker(struct prof_abi_site *site);
uint64_t prof_abi_coroutine(struct prof_abi_site *site);
uint64_t prof_abi_notify(uint32_t event, uint64_t value);

/* One for each executable or shared library. Until it is attached, `gate` points to a 0. */
struct prof_abi_link {
  const uint32_t *gate;
  uint64_t (*begin)(struct prof_abi_site *site, const void *frame);
  void (*end)(uint64_t token);
  void (*marker)(struct prof_abi_site *site);
  uint64_t (*coroutine)(struct prof_abi_site *site);
  uint64_t (*notify)(uint32_t event, uint64_t value);
};

enum prof_abi_attach_flag {
  PROF_ABI_DEFAULT_OFF = 1, /* the module was built with default=off */
};

/* Called from a module's constructor. Fills `link`, or says why not and leaves it alone. */
void prof_abi_attach(struct prof_abi_link *link, uint32_t version, uint32_t flags);

#ifdef __cplusplus
}
#endif

#endif
