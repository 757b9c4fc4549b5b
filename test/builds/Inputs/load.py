"""Calls the library that the argument names, and then interrupts itself."""

import ctypes
import signal
import sys

signal.signal(signal.SIGINT, signal.default_int_handler)
library = ctypes.CDLL(sys.argv[1])
print([library.square(n) for n in range(3)], flush=True)
try:
    signal.raise_signal(signal.SIGINT)
except KeyboardInterrupt:
    print("interrupted", flush=True)
