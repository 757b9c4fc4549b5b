/* Stands for a library with no ranges, apart from those that its header does not show. */
#include "library.h"

#include <stdarg.h>

#include "testing.h"

int lib_add(int a, int b) { return a + b; }
int lib_pure(int a) { return a; }
void lib_each(void (*callback)(void)) { callback(); }
struct pair lib_pair(const int *unused, int value) { return (struct pair){!unused, value}; }

int lib_last(int count, ...) {
  va_list rest;
  va_start(rest, count);
  int last = 0;
  while (count--) last = va_arg(rest, int);
  va_end(rest);
  return last;
}

PROF int lib_marked(int depth) { return depth ? lib_marked(depth - 1) + 1 : 0; }
