"""Samples show the work of --heap as the profiler's, not as the program's."""
# RUN: %in-new-folder %clang %S/Inputs/churns.c -o app && %python %s

from unedited import profiled

report = profiled("--heap --sample", "./app").stderr
assert "(profiler)" in report and "the heap gave out" in report
assert "libprofheap" not in report and "sizes_" not in report
