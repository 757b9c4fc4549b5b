"""A region in a library with no marks is followed, however it was loaded, or a warning says not."""
# REQUIRES: newest
# RUN: %in-new-folder %clang %plugin -c -fPIC %S/Inputs/user.c
# RUN: env PYTHONPATH=%S/Inputs:%support %python %s %S/Inputs %libgomp

import platform
import sys

from runs import run
from trees import counts

INPUTS, *LIBGOMP = sys.argv[1:]
SOURCE = f"{INPUTS}/library.c"


def build(name, *command):
    run(command[0], "-fopenmp", "-shared", "-fPIC", *command[1:], SOURCE, "-o", f"{name}.so",
        *LIBGOMP * (command[0] == "gcc"))
    return f"./{name}.so"


def use(linked, loaded):
    run("gcc", "user.o", "-Wl,--no-as-needed", *linked, "-o", "user")
    return run("./user", *loaded, PROF_OUTPUT="run.json").stderr


def check(linked, loaded):
    assert "prof: " not in use(linked, loaded)
    regions = bool(linked) + len(loaded)
    assert counts("run.json") == {"phase": regions, "phase/work": 4 * regions}, (linked, loaded)


lazy, llvm = build("lazy", "gcc"), build("llvm", "clang")
for library in (lazy, llvm, build("read_only", "gcc", "-fno-plt", "-Wl,-z,now,-z,relro")):
    check([library], [])
    check([], [library])

# libomp defines gcc's functions too, and the library that comes first serves them.
check([lazy, "-lomp"], [llvm])
check(["-lomp", lazy], [])


def check_not_followed(message, stderr):
    assert stderr.count(f"prof: the OpenMP regions of {message}") == 1, stderr
    assert counts("run.json") == {"phase": 1, "phase/work": 1, "work": 3}


check_not_followed("lazy.so were not followed", use(["-lomp"], [lazy]))

if platform.machine() == "x86_64":  # The address of GOMP_parallel is then in read-only code.
    in_code = build("in_code", "gcc", "-mcmodel=large", "-fno-pic", "-Wl,-z,notext")
    check_not_followed("in_code.so were not followed", use([in_code], []))

run("profrewrite", "gcc", "-static", "-fopenmp", f"{INPUTS}/user.c", SOURCE, "-o", "static")
check_not_followed("the program were not followed, since its OpenMP runtime is static",
                   run("./static", PROF_OUTPUT="run.json").stderr)
