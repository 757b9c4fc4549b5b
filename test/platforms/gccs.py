"""Each gcc builds the runtime with no warning, and that runtime works."""
# REQUIRES: other-gccs
# RUN: %in-new-folder %python %s %build %other-gccs

import sys

import ranges
from platforms import SOURCE, Platform
from runs import run

HOST_BUILD, *OLDER_GCCS, _ = sys.argv[1:]  # glibc_2_28.py has the newest
for gcc in OLDER_GCCS:
    platform = Platform(gcc)
    platform.install(HOST_BUILD)
    run(*platform.clang(), platform.plugin(), SOURCE / "examples/primes.c", *platform.link_flags())
    assert ranges.table(run("./a.out").stderr)["cross_out"].count == 1115, gcc
