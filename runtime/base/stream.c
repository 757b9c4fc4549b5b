#include "base/stream.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/raw_signals.h"
#include "base/wait.h"

enum { LOOK_PERIOD_NS = 20 * NS_PER_MS, PATIENCE_WHEN_ASKED_TO_END_NS = NS_PER_SECOND };

#define REQUESTS_TO_END                                                                            \
  (SIGNAL_BIT(SIGINT) | SIGNAL_BIT(SIGTERM) | SIGNAL_BIT(SIGHUP) | SIGNAL_BIT(SIGQUIT))

/* The runtime often writes with the program's handlers blocked. A stall must not keep the program
 * from hearing that it is to end. */
static bool may_go_on(struct wait *wait) {
  if (signal_pending() & REQUESTS_TO_END) wait->most_ns = PATIENCE_WHEN_ASKED_TO_END_NS;
  return wait_time_left(wait);
}

/* A descriptor of -1 makes it a plain sleep. A sandbox may forbid polling, as `ulimit -n 0` does,
 * and then only a write can tell. */
static bool becomes_writable(int descriptor) {
  struct pollfd request = {.fd = descriptor, .events = POLLOUT};
  long ready =
      syscall(SYS_ppoll, &request, 1, &(struct timespec){.tv_nsec = LOOK_PERIOD_NS}, NULL, 0);
  return ready > 0 || (ready < 0 && errno != EINTR);
}

int stream_open(const char *path, int flags) {
  for (struct wait wait = wait_at_most(WHILE_PROCESS_LIVES);; becomes_writable(-1)) {
    int descriptor = (int)syscall(SYS_openat, AT_FDCWD, path,
                                  O_WRONLY | O_NONBLOCK | O_CLOEXEC | O_NOCTTY | flags);
    struct stat status;
    bool awaits_reader =
        descriptor < 0 && errno == ENXIO && stat(path, &status) == 0 && S_ISFIFO(status.st_mode);
    if (!awaits_reader) return descriptor;
    errno = ETIMEDOUT;
    if (!may_go_on(&wait)) return -1;
  }
}

int stream_write(int descriptor, const char *bytes, size_t size) {
  while (size) {
    for (struct wait wait = wait_at_most(WHILE_PROCESS_LIVES); !becomes_writable(descriptor);)
      if (!may_go_on(&wait)) return ETIMEDOUT;
    long written = system_write(descriptor, bytes, size);
    if (written < 0 && errno != EINTR && errno != EAGAIN) return errno;
    if (written < 0) continue;
    bytes += written;
    size -= (size_t)written;
  }
  return 0;
}
