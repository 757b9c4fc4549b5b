#include "base/glob.h"

/* Returns the end of the set that starts at `set`, or NULL if its bracket is never closed. */
static const char *read_set(const char *set, unsigned char byte, bool *holds) {
  bool is_negated = *set == '!' || *set == '^';
  *holds = is_negated;
  set += is_negated;
  for (const char *first = set; *set != ']' || set == first; set++) {
    if (!*set) return NULL;
    unsigned char low = (unsigned char)*set;
    if (set[1] == '-' && set[2] && set[2] != ']') set += 2;
    if (low <= byte && byte <= (unsigned char)*set) *holds = !is_negated;
  }
  return set + 1;
}

/* Returns the rest of the pattern, or NULL if its first element does not match. */
static const char *match_byte(const char *pattern, char byte) {
  bool holds;
  const char *end = *pattern == '[' ? read_set(pattern + 1, (unsigned char)byte, &holds) : NULL;
  if (end) return holds ? end : NULL;
  if (*pattern == '?') return pattern + 1;
  pattern += *pattern == '\\' && pattern[1];
  return *pattern == byte ? pattern + 1 : NULL;
}

bool glob_matches(const char *pattern, const char *text) {
  /* After a mismatch, the latest star takes one more byte. */
  const char *after_star = NULL, *retry = NULL;
  for (;;) {
    if (*pattern == '*') {
      after_star = ++pattern;
      retry = text;
    } else if (!*text) {
      return !*pattern;
    } else if (!(pattern = match_byte(pattern, *text++))) {
      if (!after_star) return false;
      pattern = after_star;
      text = ++retry;
    }
  }
}
