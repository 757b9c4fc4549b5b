#include "base/screen.h"

#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

/* For a terminal that was never told its size, such as a serial line. */
enum { USUAL_COLUMNS = 80, USUAL_LINES = 24 };

struct screen screen_of(int descriptor) {
  struct winsize size = {0};
  if (syscall(SYS_ioctl, descriptor, TIOCGWINSZ, &size) != 0) return (struct screen){0};
  return (struct screen){size.ws_col ? size.ws_col : USUAL_COLUMNS,
                         size.ws_row ? size.ws_row : USUAL_LINES};
}
