/* Redirects the calls that loaded libraries make to a function of another library, by changing the
 * entries of their global offset tables. Safe on any thread; it takes the loader's lock. */
#ifndef PROF_SUPPORT_IMPORTS_H
#define PROF_SUPPORT_IMPORTS_H

#include "base/compiler.h"

typedef void (*any_function)(void);

enum { MOST_NEEDED = 5 };

struct redirection {
  /* The function, and then others of the same library that the wrapper needs. Unless that library
   * has them all, no call is redirected. */
  const char *names[MOST_NEEDED];
  any_function wrapper;
  /* Set by imports_redirect: the functions of those names, and whether no other library defines the
   * first. */
  _Atomic any_function found[MOST_NEEDED];
  bool is_unique;
};

/* What became of one file's imports. Bit N stands for redirection N. */
struct redirected_file {
  const char *path;
  uint32_t redirected, missed;
};

struct redirection_set {
  struct redirection *redirections;
  size_t count;                /* at most 32 */
  const char *cost_of_failure; /* for a warning: what the user loses if no entry can be written */
  /* Optional. It runs with the loader's lock, and may be told of a file more than once. */
  void (*file_done)(const struct redirected_file *file, bool is_in_constructor);

  /* For imports.c. The loader adds files at the end of its list; its lock guards the first two. */
  size_t files_done;
  unsigned long long unloads_seen;
  _Atomic unsigned long long loads_done;
  _Atomic unsigned tries;
  atomic_bool has_warned;
};

/* Deals with the libraries that are new since the last call. A call is redirected only if it would
 * surely have reached found[0]. False if some library is still being loaded, so it must be called
 * again. */
bool imports_redirect(struct redirection_set *set, bool is_in_constructor);

#endif
