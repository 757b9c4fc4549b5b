#include "process/host_lock.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/standard_error.h"
#include "base/wait.h"

/* Every process can open /dev/null, and a lock on it leaves nothing behind. */
struct host_lock host_lock_take(void) {
  struct host_lock held = {(int)syscall(SYS_openat, AT_FDCWD, "/dev/null", O_RDONLY | O_CLOEXEC)};
  struct wait wait = wait_at_most(5L * NS_PER_SECOND);
  while (held.descriptor >= 0 && flock(held.descriptor, LOCK_EX | LOCK_NB) != 0 &&
         errno == EWOULDBLOCK && wait_nap(&wait)) {}
  return held;
}

/* A launcher reads each rank's pipe in pieces, so the lock is held until it has read them all. */
void host_lock_release(struct host_lock held) {
  static bool reader_is_slow;
  if (held.descriptor < 0) return;
  for (struct wait wait = wait_at_most(NS_PER_SECOND / 2);
       !reader_is_slow && standard_error_is_unread();)
    reader_is_slow = !wait_nap(&wait);
  flock(held.descriptor, LOCK_UN);
  syscall(SYS_close, held.descriptor);
}
