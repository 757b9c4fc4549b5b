"""The runtime builds against glibc 2.28, and works under that release's own loader and libc."""
# REQUIRES: other-gccs, symbolizer
# RUN: %in-new-folder env PYTHONPATH=$PYTHONPATH:%source/test/openmp/Inputs \
# RUN:   %python %s %build %other-gccs

import sys

import ranges
import trees
from platforms import SOURCE, Platform
from runs import run
from samples import sample, stacks, total_ms
from unedited import profiled

HOST_BUILD, *_, NEWEST_GCC = sys.argv[1:]
PRIMES, TESTS = SOURCE / "examples/primes.c", SOURCE / "test"
old = Platform(NEWEST_GCC)
old.install(HOST_BUILD)
CLANG, LINK = [*old.clang(), old.plugin()], old.link_flags()


def has_table(*command, **variables):
    return ranges.table(run(*command, **variables).stderr)["sieve"].count == 5


run(old.gcc, TESTS / "platforms/Inputs/libc_version.c", *LINK)
assert run("./a.out").stdout == "2.28\n"

# The program has no libdl and no libpthread. It also runs on a newer glibc.
run(*CLANG, PRIMES)
assert "libdl" not in run("readelf", "--dynamic", "a.out").stdout
libraries = old.sysroot / "lib64"
assert has_table(libraries / "ld-2.28.so", "--library-path", libraries, "./a.out")
assert has_table("./a.out")
run("profrewrite", old.gcc, PRIMES, *LINK)
assert has_table("./a.out")

run(*CLANG, PRIMES, "-static")
assert "cannot load the runtime" in run("./a.out").stderr
ARCHIVE = [old.prefix / "lib/libprofrt.a", "-Wl,--undefined=prof_abi_attach", "-pthread", "-ldl"]
for command in ([*CLANG, "-static"], [*CLANG, *LINK], ["clang", old.plugin()],
                ["clang", old.plugin(), "-static"]):
    run(*command, PRIMES, *ARCHIVE)
    assert has_table("./a.out")
    assert "Not a directory" in run("./a.out", PROF_OUTPUT="a.out/run.json").stderr

# The loader cannot be asked which library holds an address.
run(old.gcc, "-O2", "-shared", "-fPIC", TESTS / "sampling/Inputs/plugin.c", "-o", "libplugin.so")
run(old.gcc, "-O2", "-g", "-fno-optimize-sibling-calls", TESTS / "sampling/Inputs/hazards.c",
    "-o", "hazards", "-pthread", "-ldl", *LINK)
results = {mode: sample("./hazards", mode) for mode in ("blocked", "closed_library", "family")}
for mode, result in results.items():
    assert total_ms(result.path, "work") > 50 and "prof:" not in result.stderr, result
assert any(stack.startswith("main;closed_library;in_library")
           for stack in stacks(results["closed_library"].path))
assert any(stack.startswith("block_everything;work") for stack in stacks(results["blocked"].path))

# Nor does it tell when a library is ready to have its calls redirected.
run(*CLANG, TESTS / "openmp/Inputs/user.c", "-ldl", *LINK)
for flags in ([], ["-fno-plt", "-Wl,-z,now"], ["-Wl,-z,norelro"]):
    run(old.gcc, "-fopenmp", "-shared", "-fPIC", *flags, TESTS / "openmp/Inputs/library.c",
        "-o", "unmarked.so")
    assert "prof:" not in run("./a.out", "./unmarked.so", PROF_OUTPUT="run.json").stderr
    assert trees.counts("run.json") == {"phase": 1, "phase/work": 4}, flags

run(*CLANG, "--driver-mode=g++", "-std=c++17", TESTS / "unedited/Inputs/allocates.cpp", "-pthread",
    *LINK)
result = profiled("--heap", "./a.out")
assert result.rows["grows"]["work"]["host_allocated_bytes"] == 9001 and not result.warnings

old.check_cases(left_out=["opencl.c", "openmp.c"])  # they need this machine's libraries
