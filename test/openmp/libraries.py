"""A region in a library with no marks is followed, however that was linked and loaded."""
# REQUIRES: newest
# RUN: %in-new-folder %clang %plugin -c -fPIC %S/Inputs/user.c
# RUN: env PYTHONPATH=%S/Inputs:%support %python %s %S/Inputs/library.c %libgomp

import sys

from runs import run
from trees import counts

SOURCE, *LIBGOMP = sys.argv[1:]


def build(name, *command):
    run(*command, "-fopenmp", "-shared", "-fPIC", SOURCE, "-o", f"{name}.so",
        *LIBGOMP * (command[0] == "gcc"))
    return f"./{name}.so"


def check(linked, loaded):
    run("gcc", "user.o", "-Wl,--no-as-needed", *linked, "-o", "user")
    run("./user", *loaded, PROF_OUTPUT="run.json")
    regions = bool(linked) + len(loaded)
    assert counts("run.json") == {"phase": regions, "phase/work": 4 * regions}, (linked, loaded)


lazy, llvm = build("lazy", "gcc"), build("llvm", "clang")
for library in (lazy, llvm, build("read_only", "gcc", "-fno-plt", "-Wl,-z,now,-z,relro")):
    check([library], [])
    check([], [library])

# libomp defines gcc's functions too, and the library that comes first serves them.
check([lazy, "-lomp"], [llvm])
check(["-lomp", lazy], [])
