#include "compile.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "command.h"
#include "installation.h"
#include "linking.h"
#include "overlay/overlay.h"
#include "sources.h"

/* The messages are kept until the compiler ends, so it cannot see the terminal. */
static struct outcome run_compiler(const struct plan *plan, const struct words *command,
                                   struct words flags, const struct words *settings) {
  const char *terminal = getenv("TERM");
  if (plan->is_known && !plan->is_nvcc && plan->inputs.count && isatty(STDERR_FILENO) && terminal &&
      strcmp(terminal, "dumb") != 0)
    words_add(&flags, "-fdiagnostics-color=always");
  struct words full = with_first(command, &flags);
  return run_command(&full, settings);
}

static struct outcome run_as_given(const struct plan *plan, const struct words *command) {
  return run_compiler(plan, command, (struct words){0}, NULL);
}

static struct outcome with_warning(struct outcome outcome, const char *warning) {
  outcome.errors = text_of("%s%s", warning, outcome.errors);
  return outcome;
}

static char *first_error(const char *messages) {
  char *rest = text_of("%s", messages);
  for (char *line; (line = strsep(&rest, "\n"));)
    if (strstr(line, "error")) return line;
  return "the compiler gave no reason";
}

struct outcome compile_original(const struct plan *plan, const struct words *command) {
  struct outcome outcome = run_as_given(plan, command);
  if (!plan->source_count || !sources_can_repeat(plan) ||
      (!strstr(outcome.errors, "annotate") && !strstr(outcome.errors, "pragma clang")))
    return outcome;
  struct words lenient = {0};
  words_add_all(&lenient, command->items);
  if (plan->is_nvcc)
    WORDS_ADD(&lenient, "--diag-suppress=161,1097",
              "-Xcompiler=-Wno-attributes,-Wno-unknown-pragmas");
  else
    WORDS_ADD(&lenient, "-Wno-attributes", "-Wno-unknown-pragmas");
  return run_as_given(plan, &lenient);
}

struct outcome compile_with_plugin(const struct plan *plan, const struct words *command,
                                   const struct words *options) {
  struct words ours = {0}, flags = {0};
  WORDS_ADD(&ours, "--start-no-unused-arguments",
            text_of("-fplugin=%s", installed("lib/libprofrewrite.so")));
  for (size_t i = 0; i < options->count; i++)
    words_add(&ours, text_of("-fplugin-arg-profrewrite-%s", options->items[i]));
  words_add(&ours, "--end-no-unused-arguments");
  for (size_t i = 0; plan->is_nvcc && i < ours.count; i++)
    add_through_nvcc(&flags, "-Xcompiler", ours.items[i]);

  struct outcome profiled = run_compiler(plan, command, plan->is_nvcc ? flags : ours, NULL);
  /* An error of the plugin's that has a place is a mistake in a mark. */
  if (profiled.status == 0 || link_lacks_runtime(plan, profiled) || !sources_can_repeat(plan) ||
      matches(profiled.errors, "*:+([0-9]): *([!\n])error: *([!\n])profrewrite: *"))
    return profiled;
  struct outcome plain = run_as_given(plan, command);
  if (plain.status != 0) return profiled;
  return with_warning(plain, text_of("profrewrite: warning: nothing is profiled: the command fails "
                                     "with the plugin (%s)\n",
                                     first_error(profiled.errors)));
}

static void add_to_path(struct words *settings, const char *variable, const char *item) {
  const char *old = getenv(variable);
  words_add(settings, old && *old ? text_of("%s=%s:%s", variable, old, item)
                                  : text_of("%s=%s", variable, item));
}

static struct outcome run_on_overlay(const struct plan *plan, const struct words *command,
                                     const struct words *more_flags) {
  struct words flags = {0}, settings = {0};
  if (plan->is_for_debugger) {
    /* Our functions then have no line numbers, not even those of their neighbours or callers. */
    WORDS_ADD(&flags, "-include", installed(UNNUMBERED_FOLDER "/rewritten.h"),
              "-DPROF_REWRITTEN_UNFORCED",
              plan->is_nvcc ? "-Xcompiler=-ffunction-sections" : "-ffunction-sections");
  } else {
    WORDS_ADD(&flags, "-include", installed("include/prof/detail/rewritten.h"));
  }
  words_add_all(&flags, words_array(more_flags));
  words_add(&settings, text_of(OVERLAY_VARIABLE "=%s", temporary_folder()));
  /* LD_PRELOAD cannot hold a path with a space. */
  add_to_path(&settings, "LD_LIBRARY_PATH", installed("lib/profrewrite"));
  add_to_path(&settings, "LD_PRELOAD", OVERLAY_LIBRARY);
  /* ccache must go by what the preprocessor gives, and not by the user's files. */
  WORDS_ADD(&settings, "CCACHE_NODIRECT=1", "CCACHE_NODEPEND=1");
  return run_compiler(plan, command, flags, &settings);
}

/* Whether the messages speak of inserted code, or give columns that it has moved. */
static bool shows_changes(const struct plan *plan, const char *messages) {
  if (strcasestr(messages, "prof_rewritten")) return true;
  for (size_t i = 0; *messages && i < plan->source_count; i++) {
    char *places = source_note(&plan->sources[i], OVERLAY_MOVED);
    for (char *place; (place = strsep(&places, "\n"));)
      if (*place && strstr(messages, place)) return true;
  }
  return false;
}

/* After any #line, such as those of the unnumbered headers, gcc gives up on one of its warnings. */
static bool has_lost_warning(const struct plan *plan, const struct words *command) {
  struct words flags = {0}, all = words_expand(command->items);
  if (!plan->is_for_debugger || plan->is_nvcc || !sources_can_repeat(plan) ||
      !words_match(&all, "-W@(all|?(error=)misleading-indentation)"))
    return false;
  words_add(&flags, "-fsyntax-only");
  return strstr(run_compiler(plan, command, flags, NULL).errors, "misleading-indentation");
}

static struct outcome without_rewriting(const struct plan *plan, const struct words *command,
                                        const char *messages) {
  struct outcome plain = compile_original(plan, command);
  char *reason = text_of("it does not compile once rewritten (%s)", first_error(messages));
  for (size_t i = 0; i < plan->source_count; i++)
    if (source_note(&plan->sources[i], OVERLAY_ASKED))
      plain = with_warning(plain, source_warning(&plan->sources[i], reason));
  return plain;
}

static struct outcome with_warnings_of_use(const struct plan *plan, struct outcome outcome) {
  for (size_t i = plan->source_count; i-- > 0;)
    outcome = with_warning(outcome, source_warnings_of_use(&plan->sources[i]));
  return outcome;
}

struct outcome compile_rewritten(const struct plan *plan, const struct words *command) {
  struct words flags = {0};
  bool is_distorted = has_lost_warning(plan, command);
  struct outcome rewritten = run_on_overlay(plan, command, &flags);
  if (rewritten.status != 0 && strstr(rewritten.errors, "always_inline")) {
    words_add(&flags, "-DPROF_REWRITTEN_UNFORCED");
    rewritten = run_on_overlay(plan, command, &flags);
  }
  is_distorted |= shows_changes(plan, rewritten.errors);
  if (!sources_can_repeat(plan) || (rewritten.status == 0 && !is_distorted))
    return with_warnings_of_use(plan, rewritten);
  if (rewritten.status != 0 && link_lacks_runtime(plan, rewritten) && !is_distorted)
    return rewritten;

  /* The original decides the status and the messages. The rewritten text has no annotations, so an
   * unknown attribute or pragma there is the user's, and no such warning may be hidden. */
  bool has_own = matches(rewritten.errors, "*-W?(error=)@(attributes|unknown-pragmas)*") &&
                 !strstr(rewritten.errors, "annotate");
  struct outcome plain = has_own ? run_as_given(plan, command) : compile_original(plan, command);
  if (plain.status != 0 && rewritten.status != 0) return is_distorted ? plain : rewritten;

  /* Each run replaces the output of the last. The original may fail where the rewritten text does
   * not, since a marker needs no definition. */
  words_add(&flags, "-w");
  struct outcome quiet = run_on_overlay(plan, command, &flags);
  if (quiet.status != 0 && link_lacks_runtime(plan, quiet)) return quiet;
  if (quiet.status != 0) return without_rewriting(plan, command, quiet.errors);
  quiet.errors = plain.status == 0 ? plain.errors : rewritten.errors;
  return with_warnings_of_use(plan, quiet);
}
