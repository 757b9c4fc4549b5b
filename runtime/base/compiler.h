/* The GNU C extensions and short forms of C11 atomics that the runtime uses. */
#ifndef PROF_BASE_COMPILER_H
#define PROF_BASE_COMPILER_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define EXPORTED __attribute__((visibility("default")))
#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define NEVER_INLINE __attribute__((noinline))
/* For code that may interrupt a sanitizer itself. */
#if defined(PROF_SANITIZED) && defined(__clang__)
#define NOT_SANITIZED __attribute__((disable_sanitizer_instrumentation, no_sanitize("undefined")))
#elif defined(PROF_SANITIZED)
#define NOT_SANITIZED __attribute__((no_sanitize("address", "thread")))
#else
#define NOT_SANITIZED
#endif
#define PRINTF_LIKE(format_index, first) __attribute__((format(printf, format_index, first)))
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define LENGTH_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Spares the hot path a load from the GOT. */
#define HIDDEN __attribute__((visibility("hidden")))

/* For large zeroed data. The linker puts it in a section of its own, so that the small variables
 * share few pages. Each page that a short run touches adds 1% to its time. */
#define LARGE_DATA __attribute__((section(".bss.large")))

/* The other models of thread-local storage call the loader, and it may call malloc. One of them is
 * used only where the loader has no room left for this one. */
#ifdef PROF_DYNAMIC_TLS
#define INITIAL_EXEC
#else
#define INITIAL_EXEC __attribute__((tls_model("initial-exec")))
#endif

/* The caller's stack pointer, at the cost of no frame pointer. */
#define STACK_POSITION() ((uintptr_t)__builtin_dwarf_cfa())
#define CALL_ADDRESS() ((uint32_t)(uintptr_t)__builtin_return_address(0))

#define LOAD_RELAXED(object) atomic_load_explicit(&(object), memory_order_relaxed)
#define LOAD_ACQUIRE(object) atomic_load_explicit(&(object), memory_order_acquire)
#define STORE_RELAXED(object, value) atomic_store_explicit(&(object), value, memory_order_relaxed)
#define STORE_RELEASE(object, value) atomic_store_explicit(&(object), value, memory_order_release)

/* LOAD_RELAXED for a 64-bit word on the hot path, straight after a fence or a call. gcc never folds
 * an atomic load into a comparison, which costs an instruction each time. */
#ifdef PROF_SANITIZED
#define LOAD_FOLDABLE LOAD_RELAXED
#else
#define LOAD_FOLDABLE(object) (*(const uint64_t *)&(object))
#endif

/* Keeps the order of stores as a signal handler on this thread would see it. */
#define SIGNAL_FENCE() atomic_signal_fence(memory_order_seq_cst)

__extension__ typedef unsigned __int128 uint128;
__extension__ typedef __int128 int128;

static inline uint64_t min_u64(uint64_t a, uint64_t b) { return a < b ? a : b; }
static inline uint64_t max_u64(uint64_t a, uint64_t b) { return a > b ? a : b; }

static inline uint64_t divide_rounding(uint128 dividend, uint64_t divisor) {
  return (uint64_t)((dividend + divisor / 2) / divisor);
}

/* Spreads a key's bits into the high ones, which tables use as the index. */
static inline uint64_t hash_mix(uint64_t key) { return key * UINT64_C(0x9e3779b97f4a7c15); }

/* Dearer, but not linear: evenly spaced keys give unrelated results, which can be added up. */
static inline uint64_t hash_scatter(uint64_t key) {
  for (int round = 0; round < 3; round++) key = hash_mix(key ^ key >> 32);
  return key;
}

/* True for the first caller only. */
static inline bool first_time(atomic_bool *done) {
  return !LOAD_RELAXED(*done) && !atomic_exchange(done, true);
}

#endif
