/* Wraps the functions by which compiled code opens a parallel region, in gcc's OpenMP runtime and
 * in LLVM's. Each wrapper has the team run a body of ours, which tells workers.h and then calls the
 * program's. Safe on any thread. */
#ifndef PROF_FEATURES_OPENMP_WRAPPERS_H
#define PROF_FEATURES_OPENMP_WRAPPERS_H

#include "base/compiler.h"

/* False if it must be called again; see imports_redirect. */
bool wrappers_install(bool is_in_constructor);

/* The name of the first file whose regions could not be wrapped, or NULL. */
const char *wrappers_missed_file(void);

/* Which of this file's functions begins at an address. Safe in signal handlers. */
enum openmp_frame { OPENMP_OTHER, OPENMP_WRAPPER, OPENMP_BODY };
enum openmp_frame wrappers_identify(uintptr_t function_start);

#endif
