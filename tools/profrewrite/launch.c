#include "launch.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "installation.h"
#include "overlay/overlay.h"
#include "rewrite/rewrite.h"
#include "sources.h"

/* Ours wait until the compiler has succeeded: if the code is wrong, its errors are the ones to
 * read.
 */
static struct words held_messages;

static void hold_warning(const char *subject, const char *reason) {
  words_add(
      &held_messages,
      text_of("%s: warning: profrewrite: nothing in this file is profiled: %s\n", subject, reason));
}

static void print_held_messages(void) {
  for (size_t i = 0; i < held_messages.count; i++) fputs(held_messages.items[i], stderr);
}

/* Where the source's changes are, or NULL if it has none. */
static char *overlay_of(const struct source *source) {
  struct stat status;
  if (stat(source->flags.source, &status) != 0) return NULL;
  char *path = text_of("%s/" OVERLAY_IDENTITY, temporary_folder(), (uintmax_t)status.st_dev,
                       (uintmax_t)status.st_ino);
  if (access(path, F_OK) == 0) return path;
  free(path);
  return NULL;
}

static bool is_regular(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

/* Returns whether it has changes. */
static bool prepare(const struct source *source, const struct words *options) {
  const char *name = source->flags.source;
  if (source->is_preprocessed) {
    hold_warning(name, "it has been preprocessed; give the launcher the source");
  } else if (strcmp(name, "/dev/null") == 0) {
    return false;
  } else if (!is_regular(name) || access(name, R_OK) != 0) {
    hold_warning(name, "only a regular file can be rewritten");
  } else {
    struct outcome outcome = source_rewrite(source, options, temporary_folder());
    if (outcome.status == REWRITE_MISTAKE) {
      fputs(outcome.errors, stderr);
      exit(1);
    }
    if (outcome.status != REWRITE_DONE)
      hold_warning(name, outcome.status == REWRITE_NOT_READ
                             ? "Clang, which finds the ranges, cannot read it"
                             : "Clang, which finds the ranges, crashed");
    words_add(&held_messages, outcome.errors);
    return overlay_of(source);
  }
  return false;
}

/* With the flags put just after the compiler's name, so that the user's take precedence. */
static struct words with_first(const struct words *command, const struct words *flags) {
  struct words result = {0};
  for (size_t i = 0; i < command->count; i++) {
    words_add(&result, command->items[i]);
    if (i == compiler_index(command)) words_add_all(&result, words_array(flags));
  }
  return result;
}

/* nvcc splits such a value at commas, and hands it to a shell. */
static char *quoted_for(enum compiler compiler, const char *flag) {
  return text_of(compiler == COMPILER_NVCC ? "\"%s\"" : "%s", flag);
}

static void add_runtime(struct words *command) {
  const char *folder = installed("lib");
  struct words all = words_expand(command->items);
  /* Instrumented code refers to the runtime weakly, which takes nothing from an archive. */
  const char *flag = words_match(&all, "?(-)-static?(-pie)") ? "--undefined=prof_abi_attach"
                                                             : text_of("-rpath=%s", folder);
  WORDS_ADD(command, "-Xlinker", quoted_for(compiler_of(command), flag), "-L", folder, "-lprofrt");
}

static void add_to_path(struct words *settings, const char *variable, const char *item) {
  const char *old = getenv(variable);
  words_add(settings, old && *old ? text_of("%s=%s:%s", variable, old, item)
                                  : text_of("%s=%s", variable, item));
}

static struct outcome compile_rewritten(const struct words *command, bool forces_inlining) {
  struct words flags = {0}, settings = {0};
  WORDS_ADD(&flags, "-include", installed("include/prof/detail/rewritten.h"));
  if (!forces_inlining) words_add(&flags, "-DPROF_REWRITTEN_UNFORCED");
  const char *terminal = getenv("TERM");
  if (compiler_of(command) == COMPILER_GCC && isatty(STDERR_FILENO) && terminal &&
      strcmp(terminal, "dumb") != 0)
    words_add(&flags, "-fdiagnostics-color=always");

  words_add(&settings, text_of(OVERLAY_VARIABLE "=%s", temporary_folder()));
  /* LD_PRELOAD cannot hold a path with a space. */
  add_to_path(&settings, "LD_LIBRARY_PATH", installed("lib/profrewrite"));
  add_to_path(&settings, "LD_PRELOAD", OVERLAY_LIBRARY);
  /* ccache must go by what the preprocessor gives, and not by the user's files. */
  WORDS_ADD(&settings, "CCACHE_NODIRECT=1", "CCACHE_NODEPEND=1");
  struct words full = with_first(command, &flags);
  return run_command(&full, &settings);
}

/* The original still has its annotations, and a warning of those must not stop the build. */
static struct outcome compile_original(const struct words *command) {
  struct outcome outcome = run_command(command, NULL);
  if (outcome.status == 0 ||
      (!strstr(outcome.errors, "annotate") && !strstr(outcome.errors, "pragma clang")))
    return outcome;
  struct words lenient = {0};
  words_add_all(&lenient, command->items);
  if (compiler_of(command) == COMPILER_NVCC)
    WORDS_ADD(&lenient, "--diag-suppress=161,1097",
              "-Xcompiler=-Wno-attributes,-Wno-unknown-pragmas");
  else
    WORDS_ADD(&lenient, "-Wno-attributes", "-Wno-unknown-pragmas");
  return run_command(&lenient, NULL);
}

/* Warns of what the compiler has turned out to read, or not to. */
static void check_use(const struct source *source) {
  const char *folder = overlay_of(source);
  if (!folder) return;
  if (access(text_of("%s/" OVERLAY_USED, folder), F_OK) != 0)
    hold_warning(source->flags.source,
                 "the compiler did not read the rewritten text; it must be a dynamically linked "
                 "gcc that runs on this machine");
  for (unsigned i = 0;; i++) {
    char *warning = text_of("%s/" OVERLAY_UNSEEN "%u", folder, i), *text = text_of_file(warning);
    if (!text) return;
    if (access(text_of("%s" OVERLAY_COMPILED, warning), F_OK) == 0) words_add(&held_messages, text);
  }
}

static char *first_error(char *messages) {
  for (char *line; (line = strsep(&messages, "\n"));)
    if (strstr(line, "error")) return line;
  return "the compiler gave no reason";
}

/* If only the rewritten text fails, the fault is ours, and the build goes on without it. */
static int compile(const struct words *command, const struct plan *plan) {
  struct outcome rewritten = compile_rewritten(command, true);
  if (rewritten.status != 0 && strstr(rewritten.errors, "always_inline"))
    rewritten = compile_rewritten(command, false);
  if (rewritten.status == 0) {
    for (size_t i = 0; i < plan->source_count; i++) check_use(&plan->sources[i]);
    print_held_messages();
    fputs(rewritten.errors, stderr);
    return 0;
  }
  /* The rewritten text has no annotations, so an unknown attribute or pragma there is the user's.
   */
  bool is_strict = strstr(rewritten.errors, "-Werror=attributes") ||
                   strstr(rewritten.errors, "-Werror=unknown-pragmas");
  struct outcome plain = is_strict && !strstr(rewritten.errors, "annotate")
                             ? run_command(command, NULL)
                             : compile_original(command);
  if (plain.status != 0) {
    /* Those may explain an error, as for a marker that has been left a call. */
    if (strstr(rewritten.errors, "undefined reference")) print_held_messages();
    fputs(rewritten.errors, stderr);
    return rewritten.status;
  }
  held_messages = (struct words){0};
  char *reason = text_of("it does not compile once rewritten (%s)", first_error(rewritten.errors));
  for (size_t i = 0; i < plan->source_count; i++)
    if (overlay_of(&plan->sources[i])) hold_warning(plan->sources[i].flags.source, reason);
  print_held_messages();
  fputs(plain.errors, stderr);
  return 0;
}

static _Noreturn void use_plugin(struct words *command, const struct words *options) {
  struct words flags = {0};
  WORDS_ADD(&flags, "-Qunused-arguments",
            text_of("-fplugin=%s", installed("lib/libprofrewrite.so")));
  for (size_t i = 0; i < options->count; i++)
    words_add(&flags, text_of("-fplugin-arg-profrewrite-%s", options->items[i]));
  enum compiler compiler = compiler_of(command);
  for (size_t i = 0; i < flags.count; i++) {
    if (compiler == COMPILER_NVCC) words_add(command, "-Xcompiler");
    words_add(command, quoted_for(compiler, flags.items[i]));
  }
  run_instead(command);
}

int launch(const struct words *given, const struct words *options) {
  struct words command = {0};
  words_add_all(&command, given->items);
  struct plan plan = plan_of(&command);
  if (plan.source_count || plan.uses_clang)
    WORDS_ADD(&command, compiler_of(&command) == COMPILER_NVCC ? "-I" : "-idirafter",
              installed("include"));
  if (plan.links) add_runtime(&command);
  if (plan.uses_clang) use_plugin(&command, options);

  bool has_changes = false;
  for (size_t i = 0; i < plan.source_count; i++) has_changes |= prepare(&plan.sources[i], options);
  if (has_changes) return compile(&command, &plan);

  if (!plan.is_known)
    words_add(&held_messages,
              text_of("profrewrite: warning: nothing is profiled: %s is not gcc, Clang or nvcc\n",
                      command.items[compiler_index(&command)]));
  bool has_messages = false;
  for (size_t i = 0; i < held_messages.count; i++) has_messages |= held_messages.items[i][0];
  if (!has_messages) run_instead(&command);
  /* A pipe can be read only once. */
  bool can_repeat = plan.is_known;
  for (size_t i = 0; i < plan.source_count; i++)
    can_repeat &= is_regular(plan.sources[i].flags.source);
  struct outcome outcome = can_repeat ? compile_original(&command) : run_command(&command, NULL);
  if (outcome.status == 0) print_held_messages();
  fputs(outcome.errors, stderr);
  return outcome.status;
}
