#include "launch.h"

#include <stdio.h>
#include <string.h>

#include "command.h"
#include "compile.h"
#include "installation.h"
#include "linking.h"
#include "sources.h"

/* For <prof/...>, and last of all. */
static struct words with_headers(const struct plan *plan, const struct words *command) {
  struct words full = {0};
  words_add_all(&full, command->items);
  const char *flag = text_of("-idirafter%s", installed(SEARCH_FOLDER));
  if (plan->preprocesses && plan->is_nvcc)
    add_through_nvcc(&full, "-Xcompiler", flag);
  else if (plan->preprocesses)
    words_add(&full, flag);
  return full;
}

static bool has_changes(const struct plan *plan) {
  for (size_t i = 0; i < plan->source_count; i++)
    if (source_has_changes(&plan->sources[i])) return true;
  return false;
}

static struct outcome build(const struct plan *plan, const struct words *command,
                            const struct words *options) {
  if (plan->uses_clang) return compile_with_plugin(plan, command, options);
  return has_changes(plan) ? compile_rewritten(plan, command) : compile_original(plan, command);
}

/* A link that lets symbols be missing succeeds without the runtime, so a strict one is tried. */
static bool hides_lack_of_runtime(const struct plan *plan, const struct words *command,
                                  const struct words *options) {
  struct words strict = link_strictly(plan, command);
  return strict.count && link_lacks_runtime(plan, build(plan, &strict, options));
}

static struct outcome build_and_link(const struct plan *plan, const struct words *command,
                                     const struct words *options) {
  if (!plan->linked) return build(plan, command, options);
  struct words linking = link_with_runtime(plan, command);
  if (!sources_can_repeat(plan) || hides_lack_of_runtime(plan, command, options))
    return build(plan, &linking, options);

  struct outcome first = build(plan, command, options);
  if (!link_lacks_runtime(plan, first)) return first;
  struct outcome second = build(plan, &linking, options);
  if (second.status == 0 || first.status != 0) return second;
  /* As where the runtime was built for a newer libc than the program is. */
  struct outcome third = build(plan, command, options);
  third.errors = text_of("%s%s: warning: profrewrite: this is linked without the runtime, which it "
                         "needs to be profiled; with the runtime, the linker says:\n%s",
                         third.errors, plan->linked, second.errors);
  return third;
}

int launch(const struct words *given, const struct words *options) {
  struct plan plan = plan_of(given);
  struct words command = with_headers(&plan, given);
  if (plan.is_known && !plan.inputs.count && !plan.linked) run_instead(&command);
  if (words_match(&plan.inputs, "@(-|/dev/stdin)")) keep_standard_input();

  const char *warnings = "";
  if (!plan.is_known)
    warnings = text_of("profrewrite: warning: nothing is profiled: %s is not gcc, Clang or nvcc\n",
                       command.items[compiler_index(&command)]);
  for (size_t i = 0; i < plan.source_count; i++)
    warnings = text_of("%s%s", warnings, source_prepare(&plan.sources[i], options));
  if (!*warnings && !plan.uses_clang && !plan.linked && !has_changes(&plan)) run_instead(&command);

  struct outcome outcome = build_and_link(&plan, &command, options);
  print_last_output();
  /* If the code is wrong, the compiler's errors are the ones to read. But a warning of ours may
   * explain a link's, as for a marker that has been left a call. */
  if (outcome.status == 0 || strstr(outcome.errors, "undefined reference")) fputs(warnings, stderr);
  fputs(outcome.errors, stderr);
  return outcome.status;
}
