/* C89, which has no macros with dots. */
#include <assert.h>

#include "library.h"

int main(void) {
  assert(lib_add(1, 2) == 3);
  assert(lib_add(lib_add(1, 2), 2) == 5);
  return 0;
}
