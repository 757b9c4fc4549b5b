"""The runtime, the plugin and the launcher serve aarch64, as far as QEMU can show."""
# REQUIRES: aarch64
# RUN: %in-new-folder %python %s %build %source/build-toolchains/aarch64

import os
import re
import sys
from pathlib import Path

import calls
import ranges
from platforms import SOURCE, Platform
from runs import run
from samples import stacks

HOST_BUILD, TOOLCHAIN = sys.argv[1:]
arm = Platform(TOOLCHAIN, "aarch64")
arm.install(HOST_BUILD)
CLANG, LINK = [*arm.clang(), arm.plugin()], arm.link_flags()

code = run(f"{TOOLCHAIN}/bin/{arm.triple}-objdump", "-d", "prefix/lib/libprofrt.so.1").stdout
before_readings = re.findall(r"(\w+)\n.*mrs.*cntvct_el0", code)
assert set(before_readings) == {"isb"} and len(before_readings) == code.count("cntvct_el0")

# The runtime reads the counter only if the kernel does. QEMU looks for a file here first.
clock_source = Path("root/sys/devices/system/clocksource/clocksource0/current_clocksource")
clock_source.parent.mkdir(parents=True)
clock_source.write_text("arch_sys_counter\n")
os.environ["QEMU_LD_PREFIX"] = os.path.abspath("root")

run("profrewrite", arm.gcc, "-O2", SOURCE / "examples/primes.c", *LINK)
result = run(*arm.emulator, "-strace", "-D", "calls.txt", "./a.out")
assert ranges.table(result.stderr)["cross_out"].count == 1115
assert 0 < Path("calls.txt").read_text().count("clock_gettime") < 1115, "ranges read the counter"

for command in ([*CLANG, "-fplugin-arg-profrewrite-count=step*"],
                ["profrewrite", "--count=step*", arm.gcc]):
    run(*command, "-O2", "-pthread", "-DSTEPS=100000", SOURCE / "test/counts/threads.c", *LINK)
    run(*arm.emulator, "./a.out", PROF_OUTPUT="run.json")
    assert calls.counts("run.json") == {"step_briefly": 1000, "step_together": 800000}

# Stacks are unwound through signed return addresses. QEMU cannot start prof-symbolize.
run(*CLANG, "-O2", "-fno-optimize-sibling-calls", "-mbranch-protection=standard",
    SOURCE / "test/sampling/Inputs/marked.c", "-lprofrt", *LINK)
run(*arm.emulator, "./a.out", PROF_SAMPLE="1", PROF_OUTPUT="run.json")


def name_at(offset):
    return run("llvm-addr2line", "-f", "-e", "a.out", offset[1]).stdout.split()[0]


found = [re.sub(r"a\.out\+(\w+)", name_at, stack) for stack in stacks("run.json")]
for leaf in ("unmarked", "phase;helper"):
    assert any(re.match(f"main;driver;(solve;)+{leaf}", stack) for stack in found), found

arm.check_cases(left_out=[
    "opencl.c", "openmp.c",  # they need this machine's libraries
    "many_threads.c",        # it would measure QEMU's memory
    "daemon.c",              # QEMU has no exec,
    "fork_with_threads.c",   # makes no thread in the child of a program with threads,
    "loader_lock.c",         # and has no process_vm_readv
])
