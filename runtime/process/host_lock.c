#include "process/host_lock.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/standard_error.h"
#include "base/system.h"

enum {
  PATIENCE_NAPS = 5 * SYSTEM_NAPS_PER_SECOND,
  READER_PATIENCE_NAPS = SYSTEM_NAPS_PER_SECOND / 2
};

/* Every process can open /dev/null, and a lock on it leaves nothing behind. */
struct turn turn_take(void) {
  struct turn turn = {(int)syscall(SYS_openat, AT_FDCWD, "/dev/null", O_RDONLY | O_CLOEXEC)};
  for (unsigned attempt = 0; turn.lock >= 0 && attempt < PATIENCE_NAPS; attempt++) {
    if (flock(turn.lock, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) break;
    system_nap(attempt);
  }
  return turn;
}

/* A launcher reads each rank's pipe in pieces, so the turn lasts until it has read them all. */
void turn_end(struct turn turn) {
  static bool reader_is_slow;
  if (turn.lock < 0) return;
  for (unsigned attempt = 0; !reader_is_slow && standard_error_is_unread(); attempt++) {
    reader_is_slow = attempt == READER_PATIENCE_NAPS;
    system_nap(attempt);
  }
  flock(turn.lock, LOCK_UN);
  syscall(SYS_close, turn.lock);
}
