#include "linking.h"

#include <stdlib.h>
#include <string.h>

#include "command.h"
#include "installation.h"
#include "prof/abi.h"
#include "rewrite/rewrite.h"

/* How linkers speak of a missing symbol or library, in any language. */
static bool complains_of_runtime(const char *errors) {
  return strstr(errors, "-lprofrt") || matches(errors, "*@([`' ]|\xE2\x80\x98|\xC2\xAB)prof_*");
}

bool link_lacks_runtime(const struct plan *plan, struct outcome outcome) {
  if (!plan->linked) return false;
  if (outcome.status != 0) return complains_of_runtime(outcome.errors);
  if (!is_regular(plan->linked)) return false;
  /* Code with ranges holds the runtime's path. */
  if (plan->is_static) return rewrite_holds_text(plan->linked, "/" PROF_ABI_SONAME);
  return rewrite_needs_library(plan->linked, installed("lib/" PROF_ABI_SONAME));
}

static void add_for_linker(const struct plan *plan, struct words *command, const char *flag) {
  if (plan->is_nvcc)
    add_through_nvcc(command, "-Xlinker", flag);
  else
    WORDS_ADD(command, "-Xlinker", flag);
}

struct words link_strictly(const struct plan *plan, const struct words *command) {
  struct words strict = {0}, all = words_expand(command->items);
  if (words_match(&all, "?(-)-shared") ||
      (!words_match(&all, "?(*[,=])?(-)-@(allow-shlib-undefined|?(warn-)unresolved-symbols)*") &&
       !words_match(&all, "?(*,)?(-z)undefs?(,*)")))
    return strict;
  words_add_all(&strict, command->items);
  add_for_linker(plan, &strict, "--error-unresolved-symbols");
  add_for_linker(plan, &strict, "--unresolved-symbols=report-all");
  add_for_linker(plan, &strict, "--no-allow-shlib-undefined");
  return strict;
}

struct words link_with_runtime(const struct plan *plan, const struct words *command) {
  struct words full = {0}, all = words_expand(command->items);
  const char *folder = installed(SEARCH_FOLDER), *usual = getenv("LD_RUN_PATH");
  words_add_all(&full, command->items);
  WORDS_ADD(&full, "-L", folder, "-lprofrt");
  if (plan->is_static) {
    /* Instrumented code refers to the runtime weakly, which takes nothing from an archive. */
    add_for_linker(plan, &full, "--undefined=prof_abi_attach");
    WORDS_ADD(&full, "-lpthread", "-ldl"); /* apart from libc before glibc 2.34 */
    return full;
  }
  /* The linker reads that variable only if it is given no -rpath. */
  if (usual && *usual && !words_match(&all, "*-rpath?([=,]*)"))
    add_for_linker(plan, &full, text_of("-rpath=%s", usual));
  add_for_linker(plan, &full, text_of("-rpath=%s", folder));
  return full;
}
