#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "library.h"
#include "testing.h"

#define SHOW(call) printf("%s = %d at %d\n", #call, call, __LINE__)
#define TWICE(value) (lib_add(value, 0) + lib_add(0, value))

PROF static int argument(void) { return 2; }
PROF static void callback(void) {}
PROF static int lib_here(void) { return 1; }

int main(int argc, char **argv) {
  char bytes[8] = "";
  for (int i = 0; i < 3; i++) {
    SHOW(lib_add(argument(), lib_last(2, 5, argument())));
    SHOW(TWICE(argument()));
    int sum = lib_alias(argument(), argument()) + lib_pure(7) + lib_pair(0, argument()).second;
    lib_each(callback);
    sum += lib_marked(2) + lib_here() + (int)sizeof(lib_add(1, 2));
    printf("%d at %d\n", sum, __LINE__);
  }
  memcpy(bytes, argv[0], (size_t)argc);
  if (read(-argc, bytes, sizeof bytes) < 0) printf("%d %s\n", errno == EBADF, bytes);
  return 0;
}
