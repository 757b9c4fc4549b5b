/* Finds out what a command would compile, and whether it would link. The compiler's driver is
 * asked, through gcc -### or nvcc --dryrun, since only it knows all of its flags. */
#ifndef PROFREWRITE_PLAN_H
#define PROFREWRITE_PLAN_H

#include "flags.h"

enum compiler { COMPILER_GCC, COMPILER_NVCC, COMPILER_CLANG };

struct source {
  struct sorted_flags flags;
  const char *gcc_headers; /* the folder of gcc's own, or NULL */
  bool is_preprocessed;
};

struct plan {
  bool is_known; /* false if the driver rejected the command, or is of another kind */
  struct source *sources;
  size_t source_count;
  bool uses_clang; /* which can load the plugin, so no source is listed */
  bool links;      /* a program or shared library, of the kind that the runtime was built for */
};

/* Where in a command the compiler is named: ccache may come before it. */
size_t compiler_index(const struct words *command);
enum compiler compiler_of(const struct words *command);

struct plan plan_of(const struct words *command);

#endif
