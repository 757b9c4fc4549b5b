#include "features/gpu_activity/kernel_names.h"

#include <limits.h>
#include <string.h>

#include "base/memory.h"

enum { GOOD_LENGTH = 60, MOST_LEVELS_WHEN_CUT = 3 };

#define ANONYMOUS "(anonymous namespace)::"
#define NO_ARGUMENTS "<...>"
#define MORE_ARGUMENTS ", ...>"

struct detail {
  bool has_namespaces;
  int levels; /* of template arguments */
};

static bool starts_with(const char *text, const char *start) {
  return strncmp(text, start, strlen(start)) == 0;
}

static bool is_in_word(char letter) { return !strchr(" ,:<>*&[]", letter); }

/* Passes an opening bracket, and all up to the one that closes it. */
static const char *after_brackets(const char *text, char closing) {
  char opening = *text++;
  for (int depth = 1; *text && depth; text++) depth += (*text == opening) - (*text == closing);
  return text;
}

static const char *end_of_argument(const char *text) {
  while (*text && *text != ',' && *text != '>')
    text = *text == '('   ? after_brackets(text, ')')
           : *text == '<' ? after_brackets(text, '>')
                          : text + 1;
  return text;
}

/* A lambda is named by the function that it lies in, which says more than its number does. */
static const char *after_parentheses(const char *text) {
  if (starts_with(text, ANONYMOUS)) return text + strlen(ANONYMOUS);
  text = after_brackets(text, ')');
  if (starts_with(text, " const")) text += strlen(" const");
  return starts_with(text, "::") ? end_of_argument(text) : text;
}

/* Returns the length. */
static size_t write_name(char *out, const char *name, struct detail detail) {
  size_t size = 0;
  for (int level = 0; *name;) {
    if (*name == '(') {
      name = after_parentheses(name);
    } else if (*name == '<' && level >= detail.levels) {
      name = after_brackets(name, '>');
      size = (size_t)(stpcpy(out + size, NO_ARGUMENTS) - out);
    } else if (*name == ' ' && (!level || name[1] == '>')) {
      if (!level) size = 0; /* that was the return type */
      name++;
    } else if (!detail.has_namespaces && starts_with(name, "::") && size &&
               is_in_word(out[size - 1])) {
      while (size && is_in_word(out[size - 1])) size--;
      name += strlen("::");
    } else {
      level += (*name == '<') - (*name == '>');
      out[size++] = *name++;
    }
  }
  out[size] = '\0';
  return size;
}

/* Keeps the first argument, and as many more as fit. */
static void drop_last_arguments(char *name) {
  char *comma = strchr(name, ',');
  for (char *next = comma; next && next - name < GOOD_LENGTH; next = strchr(next + 1, ','))
    comma = next;
  if (comma && strlen(comma) > strlen(MORE_ARGUMENTS))
    memcpy(comma, MORE_ARGUMENTS, sizeof MORE_ARGUMENTS);
}

static void shorten(char *out, const char *name) {
  if (write_name(out, name, (struct detail){true, INT_MAX}) <= GOOD_LENGTH ||
      write_name(out, name, (struct detail){false, INT_MAX}) <= GOOD_LENGTH)
    return;
  for (int levels = MOST_LEVELS_WHEN_CUT; levels > 0; levels--)
    if (write_name(out, name, (struct detail){false, levels}) <= GOOD_LENGTH) return;
  drop_last_arguments(out);
}

const char *kernel_short_name(const char *name) {
  struct scratch scratch = {0};
  /* At worst, each character becomes NO_ARGUMENTS. */
  char *draft = scratch_allocate(&scratch, strlen(name) + 1, sizeof NO_ARGUMENTS), *kept = NULL;
  if (draft) shorten(draft, name);
  if (draft && *draft && (kept = memory_permanent(strlen(draft) + 1)))
    memcpy(kept, draft, strlen(draft) + 1);
  scratch_free(&scratch);
  return kept ? kept : name;
}
