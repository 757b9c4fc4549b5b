"""Runs a command, and says on standard error how it ended."""

import resource
import signal
import subprocess
import sys

resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
signal.signal(signal.SIGINT, signal.SIG_DFL)
status = subprocess.run(sys.argv[1:], timeout=120).returncode
print(f"ended by {signal.Signals(-status).name}" if status < 0 else f"exit status {status}",
      file=sys.stderr)
