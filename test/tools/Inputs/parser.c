// A recursive-descent parser, on input that nests a thousand deep.
#include <string.h>

#include "testing.h"

static const char *next;

static void sum(void);

PROF static void number(void) { next++; }

PROF static void group(void) {
  next++;
  sum();
  next++;
}

PROF static void factor(void) {
  if (*next == '-') {
    next++;
    factor();
  } else {
    *next == '(' ? group() : number();
  }
}

PROF static void sum(void) {
  for (factor(); *next == '+'; factor()) next++;
}

PROF int main(void) {
  static char text[8000];
  char *end = text;
  for (int level = 0; level < 1000; level++) end = stpcpy(end, "1+-(");
  memset(stpcpy(end, "1"), ')', 1000);
  next = text;
  sum();
  return *next;
}
