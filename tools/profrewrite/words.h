/* Lists of strings, such as commands. The process is short, so nothing is freed. */
#ifndef PROFREWRITE_WORDS_H
#define PROFREWRITE_WORDS_H

#include <stdbool.h>
#include <stddef.h>

/* Zeroed, it is empty. */
struct words {
  char **items; /* ends with NULL, once any has been added */
  size_t count;
};

void words_add(struct words *list, const char *word);
void words_add_all(struct words *list, char *const *words);
#define WORDS_ADD(list, ...) words_add_all(list, (char *const *)(const char *[]){__VA_ARGS__, NULL})

/* The items, which end with NULL even if there are none. */
char *const *words_array(const struct words *list);
bool words_contain(const struct words *list, const char *word);

/* A shell keeps the backslash in "\n", and gcc, reading a response file, does not. */
enum quoting { QUOTING_OF_SHELL, QUOTING_OF_GCC };
struct words words_split(const char *text, enum quoting quoting);

/* With the words of each @FILE in its place. */
struct words words_expand(char *const *words);

/* Whether the word fits an extended pattern of the shell's, such as "-@(I|D)*". */
bool matches(const char *word, const char *pattern);
/* Whether any of the words does. */
bool words_match(const struct words *list, const char *pattern);

__attribute__((format(printf, 1, 2), returns_nonnull)) char *text_of(const char *format, ...);

/* The whole file, or NULL. */
char *text_of_file(const char *path);
bool is_regular(const char *path);

/* Prints an error, and exits with status 1. */
__attribute__((format(printf, 1, 2))) _Noreturn void fail(const char *format, ...);

#endif
