#include "command.h"

#include <string.h>

#define CACHES "ccache|sccache|buildcache|distcc|icecc"
#define RUNNERS "env|nice|ionice|time|timeout|stdbuf|taskset|?(ba|da)sh|python*|perl"
#define COMPILERS "?(g|nv|mpi)cc|[cg]++|clang?(++)|mpi@(c++|cxx|CC)|CC"
#define PASSES_NEXT_WORD_ON "-@(X+([A-Za-z0-9_-])|mllvm|-for-@(linker|assembler)|-+([a-z])-options)"

const char *last_part(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? slash + 1 : path;
}

static bool is_cache(const char *word) { return matches(last_part(word), "@(" CACHES ")"); }

static bool seems_compiler(const char *word) {
  return matches(last_part(word), "?(*-)@(" COMPILERS ")?(-+([0-9.]))") &&
         !matches(word, "@(-*|*=*)");
}

static size_t after_known_runners(const struct words *command) {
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

/* Any other program may be a compiler of a site's own, or be given the compiler as an argument. */
size_t compiler_index(const struct words *command) {
  size_t first = after_known_runners(command);
  for (size_t i = first; i < command->count; i++)
    if (seems_compiler(command->items[i]) &&
        (i == first || !matches(command->items[i - 1], "-*[!-]")))
      return i;
  return first;
}

struct words driver_flags(const struct words *command) {
  struct words flags = {0}, all = words_expand(command->items + compiler_index(command) + 1);
  for (size_t i = 0; i < all.count; i++) {
    words_add(&flags, all.items[i]);
    if (matches(all.items[i], PASSES_NEXT_WORD_ON)) i++;
  }
  return flags;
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
