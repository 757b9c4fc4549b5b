/* The part of the command that needs Clang, for the rest, which is C. Lists end with NULL. */
#ifndef PROFREWRITE_REWRITE_H
#define PROFREWRITE_REWRITE_H

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A macro that the request's flags define for such a compiler. */
#define REWRITE_BEFORE_GCC_10 "PROF_REWRITTEN_BEFORE_GCC_10"

struct rewrite_request {
  char *const *options; /* the plugin's arguments */
  const char *source;
  char *const *flags;         /* for Clang */
  const char *gcc_headers;    /* the folder of gcc's own, or NULL */
  const char *runtime;        /* where the program is to look for it first */
  const char *overlay_folder; /* for the changed files, or NULL to print the source */
};

enum rewrite_result {
  REWRITE_DONE,
  REWRITE_MISTAKE,  /* an error has been reported, and the build must stop */
  REWRITE_NOT_READ, /* Clang did not get to the end of the source */
};

/* Diagnostics go to standard error. */
enum rewrite_result rewrite_source(const struct rewrite_request *request);

/* Reports each option that is not valid. */
bool rewrite_check_options(char *const *options);

/* Whether the linked file needs a symbol that the shared library defines. */
bool rewrite_needs_library(const char *linked, const char *library);

bool rewrite_holds_text(const char *path, const char *text);

/* Gives `add_word` each word of the command that compiles `source`, by the compile_commands.json in
 * `build_folder`, and enters that command's folder. Says why not, if it cannot. */
bool rewrite_find_command(const char *build_folder, const char *source,
                          void (*add_word)(void *list, const char *word), void *list);

#ifdef __cplusplus
}
#endif

#endif
