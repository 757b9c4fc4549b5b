/* Finds out which compiler a command runs, what it would compile, and whether it would link. The
 * driver is asked, through -### or nvcc's --dryrun: only it knows all of its flags, and the
 * question passes through wrappers such as mpicc. */
#ifndef PROFREWRITE_PLAN_H
#define PROFREWRITE_PLAN_H

#include "flags.h"

struct source {
  struct sorted_flags flags;
  const char *gcc_headers; /* the folder of gcc's own, or NULL */
  bool is_preprocessed;
};

struct plan {
  bool is_known; /* false if the driver rejected the command, or is of another kind */
  bool is_nvcc;
  bool preprocesses;    /* any file, even one that is not compiled */
  bool is_for_debugger; /* gcc makes debug information, and hardly optimises */
  bool uses_clang;      /* to compile. It can load the plugin, so no source is listed */
  struct words inputs;  /* the names of the files that are compiled, by either compiler */
  struct source *sources;
  size_t source_count;
  const char *linked; /* a program or shared library that could take the runtime, or NULL */
  bool is_static;
};

struct plan plan_of(const struct words *command);

#endif
