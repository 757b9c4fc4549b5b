// The report of a SIGPIPE does not need room on the program's own signal stack.
// FLAGS: -O2
// NO-SANITIZER: address thread
// EXPECT: 1 emit
// EXIT: SIGPIPE
#include <signal.h>
#include <sys/auxv.h>
#include <sys/mman.h>

#include "testing.h"

PROF long emit(int out) { return write(out, "row\n", 4); }

int main(void) {
  enum { SIGNAL_FRAME_SIZE = 51 }; /* AT_MINSIGSTKSZ, which glibc 2.28 does not name */
  size_t guard = 65536, size = getauxval(SIGNAL_FRAME_SIZE) + 1024;
  if (size < 8192) size = 8192;
  char *pages = mmap(NULL, guard + size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(pages + guard, size, PROT_READ | PROT_WRITE);
  REQUIRE(sigaltstack(&(stack_t){.ss_sp = pages + guard, .ss_size = size}, NULL) == 0);
  int ends[2];
  REQUIRE(pipe(ends) == 0);
  close(ends[0]);
  emit(ends[1]);
}
