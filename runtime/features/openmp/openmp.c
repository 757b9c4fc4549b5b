/* Starts following OpenMP's regions once the program has loaded one of its runtimes. */
#include "features/openmp/wrappers.h"
#include "record/observer.h"
#include "support/library_watch.h"

static struct library_watch watch = {.file_names = {"/libgomp", "/libomp", "/libiomp"},
                                     .bind = wrappers_install};

/* A program that is only sampled has no ranges, and is left alone. */
static void start(void) {
  if (!loader_preload) library_watch_add(&watch);
}

static void module_attached(struct prof_abi_link *link) {
  (void)link;
  library_watch_add(&watch);
}

struct observer openmp_observer = {.start = start, .module_attached = module_attached};
