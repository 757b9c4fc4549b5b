"""A fatal signal that comes during a save waits for its end. So does a sample, whose signal has a
lower number, is delivered first, and by then tells threads to stop."""
# RUN: %in-new-folder %clang %S/Inputs/saves.c -o app %link && %python %s

import os
import signal
import subprocess

result = subprocess.run(["./app"], env={**os.environ, "PROF_SAMPLE": "1", "PROF_LIMIT": "1"},
                        capture_output=True, text=True, timeout=120)
assert result.returncode == -signal.SIGRTMAX and "Ranges:" in result.stderr, result
