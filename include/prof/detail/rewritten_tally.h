/* Part of rewritten.h: the counts of calls. */
#ifndef PROF_REWRITTEN_TALLY_H
#define PROF_REWRITTEN_TALLY_H

/* This type is not that of size_t or uint64_t, so few of the program's accesses may alias it. */
__extension__ typedef unsigned long long prof_rewritten_counter;

/* Elsewhere a function works out a thread-local address once. That would be the wrong thread's
 * after its fiber had moved, so the pointer is read only by the function that finds it. */
#if defined(__x86_64__) && (!defined(__PIC__) || defined(__PIE__))
#define PROF_REWRITTEN_FINDER                                                                      \
  __attribute__((__noinline__, __cold__, __no_instrument_function__, __unused__))
#define PROF_REWRITTEN_READS_INLINE 1
#else
#define PROF_REWRITTEN_FINDER __attribute__((__noinline__, __no_instrument_function__, __unused__))
#define PROF_REWRITTEN_READS_INLINE 0
#endif
#define PROF_REWRITTEN_HAS(kept) (PROF_REWRITTEN_READS_INLINE && __builtin_expect((kept) != 0, 1))

PROF_REWRITTEN_INLINE int prof_rewritten_increment(prof_rewritten_counter *counter) {
#ifdef __SANITIZE_THREAD__
  /* The sanitizer cannot see a thread take over the counters of one that has finished. */
  __atomic_fetch_add(counter, 1, __ATOMIC_RELAXED);
#else
  ++*counter;
#endif
  return 0;
}

PROF_REWRITTEN_INLINE prof_rewritten_counter *
prof_rewritten_ask(struct prof_abi_counted_file *file) {
  /* NOLINTNEXTLINE(performance-no-int-to-ptr): every event's result is a number */
  return (prof_rewritten_counter *)(__UINTPTR_TYPE__)prof_rewritten_notify(PROF_ABI_FIND_COUNTERS,
                                                                           (__UINTPTR_TYPE__)file);
}

/* The pointer is inside a function, so that a file that counts nothing has none. */
PROF_REWRITTEN_INLINE prof_rewritten_counter **prof_rewritten_kept(void) {
  static __thread prof_rewritten_counter *counters;
  return &counters;
}

/* The end of the source defines this, if it counts anything. */
#ifdef __cplusplus
#define PROF_REWRITTEN_PRIVATE(...)                                                                \
  namespace {                                                                                      \
  __VA_ARGS__;                                                                                     \
  }
PROF_REWRITTEN_PRIVATE(extern struct prof_abi_counted_file prof_rewritten_file)
#else
#define PROF_REWRITTEN_PRIVATE(...) static __VA_ARGS__;
PROF_REWRITTEN_PRIVATE(struct prof_abi_counted_file prof_rewritten_file)
#endif

/* It is declared inline only so that a file that does not use it has no copy. */
static __inline__ PROF_REWRITTEN_FINDER void prof_rewritten_find_and_tally(long index) {
  prof_rewritten_counter **kept = prof_rewritten_kept();
  if (!*kept) *kept = prof_rewritten_ask(&prof_rewritten_file);
  if (*kept) prof_rewritten_increment(*kept + index);
}

/* Counts a call of the function that has this index in the file's table. */
PROF_REWRITTEN_INLINE int prof_rewritten_tally(long index) {
#if PROF_REWRITTEN_READS_INLINE && __GNUC__ >= 9 && !defined(__SANITIZE_THREAD__) &&               \
    !defined(__CUDACC__)
  /* gcc's inliner takes this for one instruction, and its optimiser sees no store. */
  if (__builtin_constant_p(index)) {
    __asm__ __inline__ goto("{movq %0, %%r11|mov r11, %0}\n\t"
                            "{testq %%r11, %%r11|test r11, r11}\n\t"
                            "jz %l2\n\t"
                            "{incq %c1(%%r11)|inc QWORD PTR [r11 + %c1]}"
                            :
                            : "m"(*prof_rewritten_kept()), "i"(index * 8)
                            : "r11", "cc"
                            : prof_not_kept);
    return 0;
  }
#endif
  if (PROF_REWRITTEN_HAS(*prof_rewritten_kept()))
    return prof_rewritten_increment(*prof_rewritten_kept() + index);
prof_not_kept:
  __attribute__((__unused__));
  prof_rewritten_find_and_tally(index);
  return 0;
}

/* It is a declaration, since in C89 more of those may follow. */
#define PROF_REWRITTEN_AT_ENTRY(call)                                                              \
  __attribute__((__unused__)) int PROF_REWRITTEN_AT_RUN_TIME(                                      \
      PROF_REWRITTEN_LOCAL(prof_tally_, __LINE__), call)

#define PROF_REWRITTEN_TALLY(index) PROF_REWRITTEN_AT_ENTRY(prof_rewritten_tally(index))

/* Ends the source, and takes the rows of its table. */
#define PROF_REWRITTEN_COUNTED(count, ...)                                                         \
  static const struct prof_abi_counted_function prof_rewritten_functions[] = {__VA_ARGS__};        \
  PROF_REWRITTEN_PRIVATE(                                                                          \
      struct prof_abi_counted_file prof_rewritten_file = {0, prof_rewritten_functions, count})

#if defined(__cplusplus) && __cplusplus >= 201103L
namespace prof_rewritten {
namespace {
/* An instance of a template learns its label only when it runs, and so cannot have an index in the
 * file's table. It has a table of its own instead, with one row. */
template <__UINT64_TYPE__, class... Keys> struct Tally {
  static __thread prof_rewritten_counter *kept;

  static __inline__ PROF_REWRITTEN_FORCED __attribute__((__no_instrument_function__)) int
  tally(const char *table, const char *otherwise, const char *path, unsigned line) {
    return prof_rewritten_increment(PROF_REWRITTEN_HAS(kept) ? kept
                                                             : find(table, otherwise, path, line));
  }

  static PROF_REWRITTEN_FINDER prof_rewritten_counter *
  find(const char *table, const char *otherwise, const char *path, unsigned line) {
    static prof_abi_counted_function function;
    static prof_abi_counted_file file = {0, &function, 1};
    static __thread prof_rewritten_counter spare;
    if (kept) return kept;
    if (!prof_rewritten_gate()) return &spare;
    if (!__atomic_load_n(&function.label, __ATOMIC_ACQUIRE)) {
      /* Threads that race here store the same values. */
      __atomic_store_n(&function.file, path, __ATOMIC_RELAXED);
      __atomic_store_n(&function.line, line, __ATOMIC_RELAXED);
      __atomic_store_n(&function.label, prof_rewritten_choose(table, spell<Keys...>(), otherwise),
                       __ATOMIC_RELEASE);
    }
    /* An instance that was not selected has an empty label. */
    kept = *__atomic_load_n(&function.label, __ATOMIC_RELAXED) ? prof_rewritten_ask(&file) : &spare;
    return kept ? kept : &spare;
  }
};
template <__UINT64_TYPE__ Hash, class... Keys>
__thread prof_rewritten_counter *Tally<Hash, Keys...>::kept;
} // namespace
} // namespace prof_rewritten
#endif

/* `hash` is that of the arguments before it. */
#define PROF_REWRITTEN_TALLY_INSTANCE(table, path, line, hash, ...)                                \
  PROF_REWRITTEN_AT_ENTRY(                                                                         \
      (::prof_rewritten::Tally<hash, __VA_ARGS__>::tally(table, __PRETTY_FUNCTION__, path, line)))

#endif
