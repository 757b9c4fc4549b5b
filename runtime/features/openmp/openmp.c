/* Starts following OpenMP's regions once the program has loaded one of its runtimes, and warns of
 * regions that it could not follow. */
#include "base/standard_error.h"
#include "features/openmp/wrappers.h"
#include "record/observer.h"
#include "snapshot/snapshot.h"
#include "support/library_watch.h"

/* Never called. If it exists though no known runtime was loaded, there is another. */
__attribute__((weak, visibility("default"))) int omp_in_parallel(void);

static atomic_bool has_known_runtime;

static bool bind_runtime(bool is_in_constructor) {
  has_known_runtime = true;
  return wrappers_install(is_in_constructor);
}

static struct library_watch watch = {.file_names = {"/libgomp", "/libomp", "/libiomp"},
                                     .bind = bind_runtime};

/* A program that is only sampled has no ranges, and is left alone. */
static void start(void) {
  if (!loader_preload) library_watch_add(&watch);
}

static void module_attached(struct prof_abi_link *link) {
  (void)link;
  library_watch_add(&watch);
}

static bool has_outermost_call(const struct recorder *recorder) {
  for (const struct node *node = recorder->tree.root->next; node; node = node->next)
    if (node->count && node->parent == recorder->tree.root) return true;
  return false;
}

/* A region that was not followed matters only if a second thread has ranges with no caller. */
static void collect(struct snapshot *snapshot) {
  static atomic_bool has_warned;
  const char *file = wrappers_missed_file();
  if (!file && (!omp_in_parallel || has_known_runtime || !watch.is_added)) return;
  size_t threads = 0;
  for (struct recorder **each = snapshot->recorders; *each; each++)
    threads += has_outermost_call(*each);
  if (threads < 2 || !first_time(&has_warned)) return;
  warn("the OpenMP regions of %s were not followed, %s. Calls on their workers are roots of the "
       "tree; the table is exact",
       file ? file : "the program",
       file ? "as happens with a second OpenMP runtime or a preloaded tool"
            : "since its OpenMP runtime is static, or is neither gcc's nor LLVM's");
}

struct observer openmp_observer = {
    .start = start, .module_attached = module_attached, .collect = collect};
