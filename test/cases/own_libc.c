// The program replaces, and marks, functions that a runtime would be likely to call.
// FLAGS: -O2 -fno-builtin -rdynamic
// EXPECT: 1 strlen
// EXPECT: 1 memcpy
// EXPECT: 1 write
// EXPECT: 1 main
#include <sys/syscall.h>

#include "testing.h"

PROF size_t strlen(const char *text) {
  size_t size = 0;
  while (text[size]) size++;
  return size;
}

PROF void *memcpy(void *to, const void *from, size_t size) {
  for (size_t i = 0; i < size; i++) ((char *)to)[i] = ((const char *)from)[i];
  return to;
}

PROF ssize_t write(int descriptor, const void *bytes, size_t size) {
  return syscall(SYS_write, descriptor, bytes, size);
}

PROF int main(void) {
  char line[8];
  size_t size = strlen("hello\n");
  return write(STDOUT_FILENO, memcpy(line, "hello\n", size), size) < 0;
}
// NO-SANITIZER: thread
