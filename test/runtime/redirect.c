// The table follows standard error where the program sends it on purpose, and a forked daemon does
// not keep its parent's pipe open.
// RUN: %clang %plugin %s -o %t
// RUN: %t dup2 %t.log 2>&1 | count 0
// RUN: grep '^work  *1 ' %t.log
// RUN: %t freopen %t.log 2>&1 | count 0
// RUN: grep '^work  *1 ' %t.log
// RUN: rm -f %t.fifo && mkfifo %t.fifo
// RUN: %t daemon %t.fifo 2>&1 | timeout 60 cat > %t.log && echo > %t.fifo
#include <fcntl.h>
#include <string.h>

#include "testing.h"

PROF static void work(void) {}

int main(int argc, char **argv) {
  REQUIRE(argc == 3);
  if (!strcmp(argv[1], "dup2")) dup2(creat(argv[2], 0600), STDERR_FILENO);
  if (!strcmp(argv[1], "freopen")) REQUIRE(freopen(argv[2], "w", stderr));
  if (!strcmp(argv[1], "daemon") && fork() == 0) {
    char byte;
    close(STDOUT_FILENO);
    close(STDERR_FILENO);
    _exit(read(open(argv[2], O_RDONLY), &byte, 1) != 1);
  }
  work();
}
