// A daemon closes every descriptor and opens data files, which take the numbers of standard error
// and of the runtime's copy. Nothing may be written to them.
// FLAGS: -O2
// NOT: Ranges
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include "testing.h"

PROF static void serve(void) {
  for (int descriptor = 0; descriptor < 300; descriptor++) close(descriptor);
  for (int descriptor = 0; descriptor < 300; descriptor++)
    open(descriptor < 2 ? "/dev/null" : "data", O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
  REQUIRE(chdir("/") == 0);
}

int main(int argc, char **argv) {
  if (argc > 1) {
    serve();
    return 0;
  }
  pid_t child = fork();
  if (child == 0) _exit(execl(argv[0], argv[0], "serve", NULL));
  int status;
  struct stat data;
  REQUIRE(waitpid(child, &status, 0) == child && stat("data", &data) == 0);
  printf("status=%d size=%ld\n", status, (long)data.st_size);
}
