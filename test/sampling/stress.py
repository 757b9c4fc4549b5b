"""A program whose threads load, throw, allocate, fork and sleep ends, at the highest rate."""
# RUN: %in-new-folder %clangxx -O2 %S/Inputs/stress.cpp -o stress
# RUN: %clang -O2 -shared -fPIC %S/Inputs/plugin.c -o libplugin.so
# RUN: %python %s %stress-runs

import sys

from runs import load
from samples import sample

for _ in range(int(sys.argv[1])):
    result = sample("./stress", rate="=10000")
    assert result.stdout == "ended\n" and "prof:" not in result.stderr
    assert load(result.path)["sampling"]["samples"] > 0
