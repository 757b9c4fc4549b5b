"""The oldest Clang builds the runtime too, as it must in a project that fetches profrewrite."""
# REQUIRES: oldest-clang
# RUN: %in-new-folder %python %s %plugin %arg-link=explicit

import os
import sys

import ranges
from platforms import SOURCE
from runs import run

run("cmake", "-S", SOURCE, "-B", ".", "--preset", "runtime", "-G", "Ninja",
    "-DCMAKE_BUILD_TYPE=Debug", "-DPROFREWRITE_WERROR=ON",
    CC="/usr/lib/llvm-14/bin/clang", CXX="/usr/lib/llvm-14/bin/clang++")
run("cmake", "--build", ".", "--parallel", 2, timeout=1200)
run("clang", *sys.argv[1:], SOURCE / "examples/primes.c", "-Llib", "-lprofrt",
    f"-Wl,-rpath,{os.getcwd()}/lib")
assert ranges.table(run("./a.out").stderr)["cross_out"].count == 1115
