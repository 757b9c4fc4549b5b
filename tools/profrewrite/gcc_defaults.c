#include "gcc_defaults.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "children.h"
#include "command.h"
#include "rewrite/rewrite.h"

/* By the names that every supported Clang knows. */
static const char *standard_of(long date, bool is_cxx) {
  if (is_cxx)
    return date > 202002 ? "++2b" : date > 201703 ? "++20" : date > 201402 ? "++17" : "++14";
  return date > 201710 ? "2x" : "17";
}

static void add_folder(struct gcc_defaults *defaults, const char *folder) {
  if (access(text_of("%s/stdatomic.h", folder), F_OK) == 0 &&
      access(text_of("%s/unwind.h", folder), F_OK) == 0)
    defaults->own_headers = folder;
  else if (defaults->own_headers) /* Clang's own take the place of gcc's */
    WORDS_ADD(&defaults->after, "-Xclang", "-internal-externc-isystem", "-Xclang", folder);
  else
    WORDS_ADD(&defaults->after, "-isystem", folder);
}

struct gcc_defaults gcc_defaults_of(const struct words *command, bool is_cxx) {
  struct gcc_defaults defaults = {0};
  const char *language = is_cxx ? "c++" : "c";
  struct words query = compiler_alone(command);
  WORDS_ADD(&query, "-E", "-dM", "-v", "-x", language, "/dev/null");
  for (char **word = command->items + compiler_index(command) + 1; *word; word++) {
    if (word[1] && matches(*word, "-@(-sysroot|isysroot|B|specs)"))
      WORDS_ADD(&query, word[0], word[1]);
    else if (matches(*word, "-@(nostdinc*|-sysroot=*|isysroot?*|B?*|specs=*|stdlib=*|m?(x)32)"))
      words_add(&query, *word);
  }
  char *answer = run_query(&query).errors;

  WORDS_ADD(&defaults.before, "-x", language, "-nostdlibinc");
  if (is_cxx) words_add(&defaults.before, "-fsized-deallocation");
  bool is_in_folders = false;
  for (char *line; (line = strsep(&answer, "\n"));) {
    if (is_in_folders && line[0] == ' ') {
      add_folder(&defaults, line + 1);
      continue;
    }
    is_in_folders = matches(line, "#include <...> search starts here:");
    if (matches(line, "Target: *"))
      words_add(&defaults.before, text_of("--target=%s", strrchr(line, ' ') + 1));
    if (matches(line, "#define __GNUC__ [4-9]"))
      words_add(&defaults.before, "-D" REWRITE_BEFORE_GCC_10);
    if (matches(line, "#define @(__cplusplus|__STDC_VERSION__) *"))
      words_add(&defaults.before,
                text_of("-std=gnu%s", standard_of(strtol(strrchr(line, ' '), NULL, 10), is_cxx)));
  }
  return defaults;
}
