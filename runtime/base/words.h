/* Reads the words of an option's value, in ASCII whatever the program's locale. Pure functions. */
#ifndef PROF_BASE_WORDS_H
#define PROF_BASE_WORDS_H

#include "base/compiler.h"

/* Part of a string. */
struct word {
  const char *start;
  size_t size;
};

struct word word_trimmed(const char *string);

/* These three ignore letter case. */
bool word_is(struct word word, const char *name);
int word_find(struct word word, const char *const *names, size_t count); /* -1 if absent */
size_t word_distance(struct word word, const char *name); /* in edits; a swap is one */

/* Moves the first item of a list with commas into `item`. Returns false when none is left. */
bool word_next_item(struct word *list, struct word *item);

/* Sets a bit for each of `names` that the list holds, or no bit for "none". For a bad list it
 * returns false, and leaves `*set` alone. */
bool word_to_set(struct word list, const char *const *names, size_t count, unsigned *set);

/* The trimmed parts on both sides of the first `separator`. False if there is none. */
bool word_split(struct word word, char separator, struct word *before, struct word *after);

bool word_to_number(struct word word, uint64_t *number);
bool word_to_switch(struct word word, bool *is_on);

/* From seconds, such as 30 or 0.25. */
bool word_to_nanoseconds(struct word word, uint64_t *nanoseconds);

#endif
