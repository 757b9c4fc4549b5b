// A data file takes descriptor 2 after it was closed: the table goes to the old standard error.
// FLAGS: -O2
// EXPECT: 1 work
#include <fcntl.h>

#include "testing.h"

PROF static void work(void) {}

int main(void) {
  close(STDERR_FILENO);
  printf("%d\n", open("data", O_WRONLY | O_CREAT | O_TRUNC, 0600));
  work();
}
