#include "command.h"

#include <string.h>

#define CACHES "ccache|sccache|buildcache|distcc|icecc"
#define RUNNERS "env|nice|ionice|time|timeout|stdbuf|taskset|?(ba|da)sh|python*|perl"

const char *last_part(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? slash + 1 : path;
}

static bool is_cache(const char *word) { return matches(last_part(word), "@(" CACHES ")"); }

size_t compiler_index(const struct words *command) {
  size_t index = 0;
  while (index + 1 < command->count) {
    const char *word = command->items[index];
    /* distcc with no compiler's name stands for cc. */
    bool leads = is_cache(word) ? command->items[index + 1][0] != '-'
                                : matches(last_part(word), "@(" RUNNERS ")");
    bool is_its_option = index > 0 && matches(word, "@(-*|+([A-Za-z0-9_])=*|+([-0-9.,])?([smh]))");
    if (!leads && !is_its_option) break;
    index++;
  }
  return index;
}

struct words compiler_alone(const struct words *command) {
  struct words alone = {0};
  size_t last = compiler_index(command);
  for (size_t i = 0; i <= last; i++)
    if (i == last || !is_cache(command->items[i])) words_add(&alone, command->items[i]);
  return alone;
}

struct words with_first(const struct words *command, const struct words *flags) {
  struct words result = {0};
  size_t compiler = compiler_index(command);
  for (size_t i = 0; i < command->count; i++) {
    words_add(&result, command->items[i]);
    if (i == compiler) words_add_all(&result, words_array(flags));
  }
  return result;
}

/* nvcc splits such a value at commas, and hands it to a shell. */
void add_through_nvcc(struct words *flags, const char *prefix, const char *flag) {
  WORDS_ADD(flags, prefix, text_of("\"%s\"", flag));
}
