#include "words.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { MOST_RESPONSE_FILES = 2000 };

void fail(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fputs("profrewrite: error: ", stderr);
  vfprintf(stderr, format, arguments);
  fputc('\n', stderr);
  va_end(arguments);
  exit(1);
}

char *text_of(const char *format, ...) {
  char *text;
  va_list arguments;
  va_start(arguments, format);
  int size = vasprintf(&text, format, arguments);
  va_end(arguments);
  if (size < 0) fail("out of memory");
  return text;
}

char *text_of_file(const char *path) {
  FILE *file = fopen(path, "re");
  if (!file) return NULL;
  char *text = NULL;
  size_t capacity = 0;
  if (getdelim(&text, &capacity, '\0', file) < 0) {
    free(text);
    text = ferror(file) ? NULL : text_of("%s", "");
  }
  fclose(file);
  return text;
}

bool is_regular(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool matches(const char *word, const char *pattern) {
  return fnmatch(pattern, word, FNM_EXTMATCH) == 0;
}

void words_add(struct words *list, const char *word) {
  char **items = (char **)realloc((void *)list->items, (list->count + 2) * sizeof *items);
  if (!items) fail("out of memory");
  items[list->count++] = text_of("%s", word);
  items[list->count] = NULL;
  list->items = items;
}

void words_add_all(struct words *list, char *const *words) {
  while (*words) words_add(list, *words++);
}

char *const *words_array(const struct words *list) {
  static char *const none[] = {NULL};
  return list->items ? list->items : none;
}

bool words_match(const struct words *list, const char *pattern) {
  for (size_t i = 0; i < list->count; i++)
    if (matches(list->items[i], pattern)) return true;
  return false;
}

bool words_contain(const struct words *list, const char *word) {
  for (size_t i = 0; i < list->count; i++)
    if (strcmp(list->items[i], word) == 0) return true;
  return false;
}

static bool escapes(const char *text, char quote, enum quoting quoting) {
  if (text[0] != '\\' || !text[1]) return false;
  return quoting == QUOTING_OF_GCC || !quote || (quote == '"' && strchr("\"\\$`", text[1]));
}

struct words words_split(const char *text, enum quoting quoting) {
  struct words list = {0};
  char *word = text_of("%s", text);
  for (;;) {
    while (isspace((unsigned char)*text)) text++;
    if (!*text) break;
    char *end = word, quote = 0;
    for (; *text && (quote || !isspace((unsigned char)*text)); text++) {
      if (escapes(text, quote, quoting))
        *end++ = *++text;
      else if (*text == quote)
        quote = 0;
      else if (!quote && (*text == '"' || *text == '\''))
        quote = *text;
      else
        *end++ = *text;
    }
    *end = '\0';
    words_add(&list, word);
  }
  free(word);
  return list;
}

/* A file that cannot be read, or that names itself, is left for the compiler to report. */
static void add_expanded(struct words *list, char *const *words, int *files_left) {
  for (; *words; words++) {
    char *text = **words == '@' && *files_left ? text_of_file(*words + 1) : NULL;
    if (text) {
      --*files_left;
      struct words inner = words_split(text, QUOTING_OF_GCC);
      free(text);
      add_expanded(list, words_array(&inner), files_left);
    } else {
      words_add(list, *words);
    }
  }
}

struct words words_expand(char *const *words) {
  struct words list = {0};
  int files_left = MOST_RESPONSE_FILES;
  add_expanded(&list, words, &files_left);
  return list;
}
