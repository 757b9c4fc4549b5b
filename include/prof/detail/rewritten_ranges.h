/* Part of rewritten.h: the ranges of functions, and markers. */
#ifndef PROF_REWRITTEN_RANGES_H
#define PROF_REWRITTEN_RANGES_H

/* A constexpr function may have no static variable and no destructor. So from C++14 the site is a
 * template's static member, and the range ends through a cleanup attribute. */
#if defined(__cplusplus) && __cplusplus >= 201402L && (__GNUC__ >= 9 || defined(__clang__))
#define PROF_REWRITTEN_CONSTEXPR constexpr
#define PROF_REWRITTEN_DECLARE_SITE(name)
#define PROF_REWRITTEN_DECLARE_KEY(name) struct name;
#define PROF_REWRITTEN_SITE(name, ...) (&::prof_rewritten::Site<__VA_ARGS__>::site)
PROF_REWRITTEN_INLINE constexpr bool prof_rewritten_is_running(void) {
  return !__builtin_is_constant_evaluated();
}
/* In a lambda, gcc 16 answers that too early if it is asked in an initialiser. */
#define PROF_REWRITTEN_AT_RUN_TIME(name, value)                                                    \
  name = 0;                                                                                        \
  if (prof_rewritten_is_running()) name = (value);
#else
#define PROF_REWRITTEN_CONSTEXPR
/* After a `struct` from a system header's macro, gcc hides some warnings on the rest of the line.
 */
typedef struct prof_abi_site prof_rewritten_site;
#define PROF_REWRITTEN_DECLARE_SITE(name) static prof_rewritten_site name;
#define PROF_REWRITTEN_DECLARE_KEY(name)
#define PROF_REWRITTEN_SITE(name, ...) (&name)
#define prof_rewritten_is_running() 1
#define PROF_REWRITTEN_AT_RUN_TIME(name, value) name = (value);
#endif

#if defined(__cplusplus) && __cplusplus >= 201103L
namespace prof_rewritten {
/* Private to the file: a unique symbol would keep a library from being unloaded. */
namespace {
template <__UINT64_TYPE__, class...> struct Site {
  static prof_abi_site site;
};
template <__UINT64_TYPE__ Hash, class... Keys> prof_abi_site Site<Hash, Keys...>::site;
} // namespace

/* The compiler's own text for the arguments of a template. */
template <class...> struct Argument;
template <class Type, Type> struct Constant;
template <class... T> PROF_REWRITTEN_INLINE const char *spell() { return __PRETTY_FUNCTION__; }
} // namespace prof_rewritten
#endif

PROF_REWRITTEN_RARE int prof_rewritten_is_letter(char c) {
  return c == '_' || c == '$' || (c & 0x80) || (c >= '0' && c <= '9') ||
         ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
}

/* Each word of `list` ends with a space. */
PROF_REWRITTEN_RARE int prof_rewritten_is_among(const char *word, int size, const char *list) {
  while (*list) {
    int same = 0;
    while (same < size && list[same] == word[same]) same++;
    if (same == size && list[size] == ' ') return 1;
    while (*list++ != ' ') {}
  }
  return 0;
}

/* After the word "operator", the length of a name such as << or ->, whose signs are not
 * brackets. */
PROF_REWRITTEN_RARE int prof_rewritten_false_brackets(const char *word, int size) {
  int count = 0;
  if (prof_rewritten_is_among(word, size, "operator "))
    while ((word[size + count] >= '<' && word[size + count] <= '>') || word[size + count] == '-')
      count++;
  return count;
}

/* Whether `text` holds all of `words`, in order. Each of those begins with a digit, the number of
 * brackets around it, and ends with a space. Other words may come between, but not those that make
 * another argument of it, as `long int` and `int*` do of `int`. */
PROF_REWRITTEN_RARE int prof_rewritten_has_words(const char *text, const char *words) {
  char depth = '0';
  int parentheses = 0;
  /* Each has a bit for the current argument at each depth. Modifiers are ignored in a function's
   * type, since gcc's spelling of those cannot be predicted. */
  __UINT64_TYPE__ matched = 0, modified = 0, in_function = 0;
  while (*text) {
    __UINT64_TYPE__ bit = (__UINT64_TYPE__)1 << (depth & 63);
    int size = text[0] == '\'' && text[1] && text[2] == '\'' ? 3 : 1, same = 0;
    while (prof_rewritten_is_letter(*text) && prof_rewritten_is_letter(text[size])) size++;
    while (*words && same < size && words[same + 1] == text[same]) same++;
    if (*words == depth && same == size && words[size + 1] == ' ') {
      words += size + 2;
      matched |= bit;
    } else if (*text == '(' || prof_rewritten_is_among(text, size, "operator ")) {
      in_function |= bit;
    } else if (prof_rewritten_is_among(text, size,
                                       "long short signed unsigned const volatile - ") ||
               ((matched & bit) && text[-1] != ':' &&
                (*text == '*' || *text == '&' || (text[-1] == '[' && *text != ']')))) {
      if (!parentheses && !(in_function & bit)) modified |= bit;
    }
    if (matched & modified) return 0;
    if (*text == ',' || *text == '>' || *text == ')') {
      matched &= ~bit;
      modified &= ~bit;
      in_function &= ~bit;
    }
    parentheses += (*text == '(') - (*text == ')');
    if (*text == '<' || *text == '(') depth++;
    if (*text == '>' || *text == ')') depth--;
    text += size + prof_rewritten_false_brackets(text, size);
  }
  return !*words;
}

PROF_REWRITTEN_RARE const char *prof_rewritten_next_string(const char *text) {
  while (*(const volatile char *)text) text++; /* or the loop becomes the program's strlen */
  return text + 1;
}

/* One body serves all the instances of a template. `table` holds, for each, words that its
 * arguments are spelled with and then its label. An instance that is missing gets `otherwise`. */
PROF_REWRITTEN_RARE const char *prof_rewritten_choose(const char *table, const char *spelled,
                                                      const char *otherwise) {
  while (*spelled && *spelled != '=') spelled++;
  while (*spelled && !prof_rewritten_is_letter(*spelled)) spelled++;
  while (*table) {
    const char *label = prof_rewritten_next_string(table);
    if (prof_rewritten_has_words(spelled, table)) return label;
    table = prof_rewritten_next_string(label);
  }
  return otherwise;
}

/* Threads that race here store the same values. */
PROF_REWRITTEN_INLINE void prof_rewritten_describe(struct prof_abi_site *site, const char *label,
                                                   const char *file, unsigned line,
                                                   unsigned flags) {
  __atomic_store_n(&site->file, file, __ATOMIC_RELAXED);
  __atomic_store_n(&site->line, line, __ATOMIC_RELAXED);
  __atomic_store_n(&site->flags, flags, __ATOMIC_RELAXED);
  __atomic_store_n(&site->label, label, __ATOMIC_RELEASE);
}

/* A function's site starts zeroed. Its idle_gate is set once it is described, and is cleared again
 * if its label is excluded. */
PROF_REWRITTEN_INLINE int prof_rewritten_is_ready(struct prof_abi_site *site) {
  return __builtin_expect(__atomic_load_n(&site->idle_gate, __ATOMIC_ACQUIRE) != 0, 1) != 0;
}

PROF_REWRITTEN_INLINE int prof_rewritten_is_excluded(struct prof_abi_site *site) {
  return __atomic_load_n(&site->resolved, __ATOMIC_ACQUIRE) && !prof_rewritten_is_ready(site);
}

PROF_REWRITTEN_INLINE void prof_rewritten_make_ready(struct prof_abi_site *site, const char *label,
                                                     const char *file, unsigned line,
                                                     unsigned flags) {
  prof_rewritten_describe(site, label, file, line, flags);
  __atomic_store_n(&site->idle_gate, PROF_ABI_GATE_OPEN, __ATOMIC_RELEASE);
}

PROF_REWRITTEN_INLINE __UINT64_TYPE__ prof_rewritten_begin(struct prof_abi_site *site,
                                                           const char *label, const char *file,
                                                           unsigned line, unsigned flags,
                                                           const char *frame) {
  if (!(prof_rewritten_gate() & PROF_ABI_GATE_OPEN)) return 0;
  if (!prof_rewritten_is_ready(site)) {
    if (prof_rewritten_is_excluded(site)) return 0;
    prof_rewritten_make_ready(site, label, file, line, flags);
  }
  return prof_rewritten_link.begin(site, frame);
}

/* An instance that was not selected has an empty label. */
PROF_REWRITTEN_INLINE __UINT64_TYPE__ prof_rewritten_begin_instance(
    struct prof_abi_site *site, const char *table, const char *spelled, const char *otherwise,
    const char *file, unsigned line, unsigned flags, const char *frame) {
  if (!(prof_rewritten_gate() & PROF_ABI_GATE_OPEN)) return 0;
  if (!prof_rewritten_is_ready(site)) {
    if (prof_rewritten_is_excluded(site)) return 0;
    prof_rewritten_make_ready(site, prof_rewritten_choose(table, spelled, otherwise), file, line,
                              flags);
  }
  if (!*__atomic_load_n(&site->label, __ATOMIC_RELAXED)) return 0;
  return prof_rewritten_link.begin(site, frame);
}

PROF_REWRITTEN_INLINE PROF_REWRITTEN_CONSTEXPR void
prof_rewritten_end(const __UINT64_TYPE__ *token) {
  if (*token) prof_rewritten_link.end(*token);
}

#define PROF_REWRITTEN_JOIN(name, line) name##line
#define PROF_REWRITTEN_LOCAL(name, line) PROF_REWRITTEN_JOIN(name, line)
#define PROF_REWRITTEN_SCOPE(begin)                                                                \
  PROF_REWRITTEN_DECLARE_SITE(prof_site)                                                           \
  __attribute__((__cleanup__(prof_rewritten_end), __unused__)) __UINT64_TYPE__                     \
  PROF_REWRITTEN_AT_RUN_TIME(PROF_REWRITTEN_LOCAL(prof_token_, __LINE__), begin)

/* Each of these is a range from here to the end of the block. `hash` is that of the arguments
 * before it. */
#define PROF_REWRITTEN_RANGE(label, flags, hash)                                                   \
  PROF_REWRITTEN_SCOPE(prof_rewritten_begin(PROF_REWRITTEN_SITE(prof_site, hash), label, __FILE__, \
                                            __LINE__, flags, PROF_REWRITTEN_FRAME))
#define PROF_REWRITTEN_INSTANCE(table, flags, hash, ...)                                           \
  PROF_REWRITTEN_SCOPE(                                                                            \
      prof_rewritten_begin_instance(PROF_REWRITTEN_SITE(prof_site, hash, __VA_ARGS__), table,      \
                                    (::prof_rewritten::spell<__VA_ARGS__>()), __PRETTY_FUNCTION__, \
                                    __FILE__, __LINE__, flags, PROF_REWRITTEN_FRAME))

/* Takes a range, and then the launch of a kernel. */
#define PROF_REWRITTEN_LAUNCH(...) __extension__({ __VA_ARGS__; })

/* The label may be a local array, so it is given anew until the runtime has its own copy. */
PROF_REWRITTEN_INLINE void prof_rewritten_marker(struct prof_abi_site *site, const char *file,
                                                 unsigned line, const char *label, int begins) {
  if (prof_rewritten_gate() == __atomic_load_n(&site->idle_gate, __ATOMIC_RELAXED)) return;
  if (!__atomic_load_n(&site->resolved, __ATOMIC_ACQUIRE))
    prof_rewritten_describe(site, label, file, line, begins ? 0 : PROF_ABI_SITE_MARKER_END);
  prof_rewritten_link.marker(site);
}

/* The original call is kept in a branch that never runs, so that its function counts as used but
 * needs no definition. */
#define PROF_REWRITTEN_MARKER(function, ...)                                                       \
  __extension__({                                                                                  \
    PROF_REWRITTEN_DECLARE_SITE(prof_marker_site)                                                  \
    PROF_REWRITTEN_DECLARE_KEY(prof_marker_key)                                                    \
    (void)(0 && (function(__VA_ARGS__), 0));                                                       \
    prof_rewritten_marker(PROF_REWRITTEN_SITE(prof_marker_site, 0, prof_marker_key), __FILE__,     \
                          __LINE__, __VA_ARGS__);                                                  \
  })

#define PROF_REWRITTEN_CAUGHT                                                                      \
  if (prof_rewritten_is_running())                                                                 \
    prof_rewritten_at_frame(PROF_ABI_CAUGHT, PROF_REWRITTEN_FRAME, 0);

#endif
