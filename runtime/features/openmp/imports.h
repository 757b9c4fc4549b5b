/* Redirects the calls that loaded libraries make to a function of another library, by changing the
 * entries of their global offset tables. Safe on any thread; it takes the loader's lock. */
#ifndef PROF_FEATURES_OPENMP_IMPORTS_H
#define PROF_FEATURES_OPENMP_IMPORTS_H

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

/* Deals with the libraries that are new since the last call. A call is redirected only if it would
 * surely have reached found[0]. False if some library is still being loaded, so it must be called
 * again. */
bool imports_redirect(struct redirection *redirections, size_t count, bool is_in_constructor);

#endif
