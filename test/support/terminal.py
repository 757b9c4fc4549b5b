"""Runs a command on a terminal of a given size."""

import os
import pty
import re
import struct
import subprocess
from fcntl import ioctl
from termios import TIOCSWINSZ


def on_terminal(*command, columns=80, lines=24, **variables):
    """What the command shows, without its colours."""
    ours, theirs = pty.openpty()
    ioctl(theirs, TIOCSWINSZ, struct.pack("4H", lines, columns, 0, 0))
    with subprocess.Popen(command, stdout=theirs, stderr=theirs,
                          env={**os.environ, **variables}) as process:
        os.close(theirs)
        shown = b""
        try:
            while chunk := os.read(ours, 1 << 16):
                shown += chunk
        except OSError:  # Linux's way to say that the other end has closed.
            pass
    os.close(ours)
    assert process.returncode == 0, shown
    return re.sub(r"\r|\033\[\d+m", "", shown.decode())
