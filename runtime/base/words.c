#include "base/words.h"

#include <string.h>

enum { LONGEST_NAME = 31 };

static bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
static int lower(char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; }
static bool same_letter(char a, char b) { return lower(a) == lower(b); }

static struct word trim(const char *start, size_t size) {
  for (; size && is_space(*start); size--) start++;
  while (size && is_space(start[size - 1])) size--;
  return (struct word){start, size};
}

struct word word_trimmed(const char *string) { return trim(string, strlen(string)); }

bool word_is(struct word word, const char *name) {
  if (word.size != strlen(name)) return false;
  for (size_t i = 0; i < word.size; i++)
    if (!same_letter(word.start[i], name[i])) return false;
  return true;
}

int word_find(struct word word, const char *const *names, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (names[i] && word_is(word, names[i])) return (int)i;
  return -1;
}

size_t word_distance(struct word word, const char *name) {
  size_t name_size = strlen(name);
  if (word.size > LONGEST_NAME || name_size > LONGEST_NAME) return SIZE_MAX;

  /* edits[i][j] turns the word's first i letters into the name's first j. */
  uint8_t edits[LONGEST_NAME + 1][LONGEST_NAME + 1];
  for (size_t i = 0; i <= word.size; i++) {
    for (size_t j = 0; j <= name_size; j++) {
      size_t best = i + j;
      if (i && j) {
        best = edits[i - 1][j - 1] + !same_letter(word.start[i - 1], name[j - 1]);
        best = min_u64(best, 1 + min_u64(edits[i - 1][j], edits[i][j - 1]));
      }
      if (i > 1 && j > 1 && same_letter(word.start[i - 1], name[j - 2]) &&
          same_letter(word.start[i - 2], name[j - 1]))
        best = min_u64(best, 1u + edits[i - 2][j - 2]);
      edits[i][j] = (uint8_t)best;
    }
  }
  return edits[word.size][name_size];
}

bool word_next_item(struct word *list, struct word *item) {
  while (list->size) {
    const char *comma = memchr(list->start, ',', list->size);
    size_t size = comma ? (size_t)(comma - list->start) : list->size;
    *item = trim(list->start, size);
    size += comma != NULL;
    *list = (struct word){list->start + size, list->size - size};
    if (item->size) return true;
  }
  return false;
}

bool word_to_set(struct word list, const char *const *names, size_t count, unsigned *set) {
  unsigned bits = 0;
  bool is_none = word_is(list, "none");
  for (struct word item; !is_none && word_next_item(&list, &item);) {
    int index = word_find(item, names, count);
    if (index < 0) return false;
    bits |= 1u << index;
  }
  if (bits || is_none) *set = bits;
  return bits || is_none;
}

bool word_to_number(struct word word, uint64_t *number) {
  uint64_t value = 0;
  for (size_t i = 0; i < word.size; i++) {
    char digit = word.start[i];
    if (digit < '0' || digit > '9' || __builtin_mul_overflow(value, 10, &value) ||
        __builtin_add_overflow(value, digit - '0', &value))
      return false;
  }
  *number = value;
  return word.size > 0;
}

bool word_split(struct word word, char separator, struct word *before, struct word *after) {
  const char *middle = memchr(word.start, separator, word.size);
  if (!middle) return false;
  *before = trim(word.start, (size_t)(middle - word.start));
  *after = trim(middle + 1, (size_t)(word.start + word.size - middle - 1));
  return true;
}

bool word_to_switch(struct word word, bool *is_on) {
  static const char *const names[] = {"0", "1", "off", "on", "false", "true", "no", "yes"};
  int index = word_find(word, names, LENGTH_OF(names));
  if (index >= 0) *is_on = index % 2;
  return index >= 0;
}

bool word_to_nanoseconds(struct word word, uint64_t *nanoseconds) {
  enum { DECIMALS = 9 };
  struct word whole = word, decimals = {0};
  uint64_t value = 0;
  word_split(word, '.', &whole, &decimals);
  if ((whole.size || !decimals.size) && !word_to_number(whole, &value)) return false;
  for (size_t i = 0; i < max_u64(DECIMALS, decimals.size); i++) {
    uint64_t digit = 0;
    if (i < decimals.size && !word_to_number((struct word){decimals.start + i, 1}, &digit))
      return false;
    if (i < DECIMALS &&
        (__builtin_mul_overflow(value, 10, &value) || __builtin_add_overflow(value, digit, &value)))
      return false;
  }
  *nanoseconds = value;
  return true;
}
