/* Part of rewritten.h: the ranges that --calls puts around calls. `f(a, g(b))` becomes
 *
 *   AROUND_CALL("f", hash, 1) f(a, ARGUMENT g(b) EVALUATED) CALLED
 *
 * The range begins when the last of the marked arguments has its value, in whatever order the
 * compiler evaluates them. The other arguments call nothing. */
#ifndef PROF_REWRITTEN_CALLS_H
#define PROF_REWRITTEN_CALLS_H

typedef struct prof_rewritten_call {
  __UINT64_TYPE__ token;
  struct prof_abi_site *site;
  const char *label, *file, *frame;
  unsigned line, arguments_left;
} prof_rewritten_call;

PROF_REWRITTEN_INLINE void prof_rewritten_begin_if_ready(struct prof_rewritten_call *call) {
  if (!call->arguments_left--)
    call->token =
        prof_rewritten_begin(call->site, call->label, call->file, call->line,
                             PROF_ABI_SITE_AROUND_CALL | PROF_ABI_SITE_NOSYNC, call->frame);
}

PROF_REWRITTEN_INLINE PROF_REWRITTEN_CONSTEXPR void
prof_rewritten_end_call(const struct prof_rewritten_call *call) {
  prof_rewritten_end(&call->token);
}

/* The brackets of these macros pair up only in use. */
/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define PROF_REWRITTEN_AROUND_CALL(label, hash, arguments)                                         \
  __extension__({ \
    PROF_REWRITTEN_DECLARE_SITE(prof_call_site) \
    __attribute__((__cleanup__(prof_rewritten_end_call))) prof_rewritten_call prof_call = { \
        0, PROF_REWRITTEN_SITE(prof_call_site, hash), label, __FILE__, PROF_REWRITTEN_FRAME, \
        __LINE__, arguments}; \
    prof_rewritten_begin_if_ready(&prof_call);
#define PROF_REWRITTEN_CALLED ; })

/* In C++ a block would end the lives of the argument's temporaries, so a function passes it on. */
#ifdef __cplusplus
namespace prof_rewritten {
template <class T> PROF_REWRITTEN_INLINE T copied(prof_rewritten_call &call, T value) {
  prof_rewritten_begin_if_ready(&call);
  return value;
}
#if __cplusplus >= 201103L
template <class T> PROF_REWRITTEN_INLINE T &&evaluated(prof_rewritten_call &call, T &&value) {
  prof_rewritten_begin_if_ready(&call);
  return static_cast<T &&>(value);
}
#else
template <class T> PROF_REWRITTEN_INLINE T &evaluated(prof_rewritten_call &call, T &value) {
  prof_rewritten_begin_if_ready(&call);
  return value;
}
template <class T>
PROF_REWRITTEN_INLINE const T &evaluated(prof_rewritten_call &call, const T &value) {
  prof_rewritten_begin_if_ready(&call);
  return value;
}
#endif
} // namespace prof_rewritten
#define PROF_REWRITTEN_ARGUMENT ::prof_rewritten::evaluated(prof_call, (
#define PROF_REWRITTEN_ARGUMENT_COPY ::prof_rewritten::copied(prof_call, (
#define PROF_REWRITTEN_EVALUATED ))
#else
#define PROF_REWRITTEN_ARGUMENT __extension__({ __auto_type prof_argument = (
#define PROF_REWRITTEN_ARGUMENT_COPY PROF_REWRITTEN_ARGUMENT
#define PROF_REWRITTEN_EVALUATED ); prof_rewritten_begin_if_ready(&prof_call); prof_argument; })
#endif
/* NOLINTEND(bugprone-macro-parentheses) */
/* clang-format on */

#endif
