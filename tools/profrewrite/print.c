#include "print.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "command.h"
#include "rewrite/rewrite.h"
#include "sources.h"

static void add_word(void *list, const char *word) { words_add(list, word); }

static bool is_same_file(const char *name, const char *real_path) {
  char *real = realpath(name, NULL);
  bool is_same = real && strcmp(real, real_path) == 0;
  free(real);
  return is_same;
}

/* Where the compiler cannot be asked, Clang's defaults stand in for its own. */
static struct source source_by_flags(const char *file, char *const *flags) {
  struct words all = {0}, expanded = words_expand(flags);
  if (matches(file, "*.cu?(h)")) WORDS_ADD(&all, "-x", "cuda");
  if (!matches(file, "*.[ch]")) words_add(&all, "-std=gnu++17");
  words_add_all(&all, words_array(&expanded));
  struct source source = {.flags = flags_sort(words_array(&all))};
  WORDS_ADD(&source.flags.for_clang, "--cuda-host-only", "-nocudalib");
  source.flags.source = file;
  return source;
}

static struct source source_by_command(const struct words *command, const char *real_path) {
  struct plan plan = plan_of(command);
  for (size_t i = 0; i < plan.source_count; i++)
    if (is_same_file(plan.sources[i].flags.source, real_path)) return plan.sources[i];
  return source_by_flags(real_path, command->items + compiler_index(command) + 1);
}

int print_source(const char *file, const char *build_folder, char *const *flags,
                 const struct words *options) {
  const char *real_path = realpath(file, NULL);
  if (!real_path) fail("cannot read %s: %s", file, strerror(errno));
  struct words command = {0};
  if (build_folder && !rewrite_find_command(build_folder, file, add_word, &command)) return 1;
  words_add_all(&command, flags);
  struct source source =
      build_folder ? source_by_command(&command, real_path) : source_by_flags(file, flags);

  struct outcome outcome = source_rewrite(&source, options, NULL);
  fputs(outcome.errors, stderr);
  if (outcome.status != REWRITE_DONE && outcome.status != REWRITE_MISTAKE)
    fail("Clang cannot read %s", file);
  return outcome.status != REWRITE_DONE;
}
