"""Code with no ranges does not see the runtime's handlers, and does not need the runtime."""
# RUN: %in-new-folder %python %s %S/Inputs/sets_signals.cpp %plugin %link

import sys
from pathlib import Path

from runs import run

source, plugin, *link = sys.argv[1:]
MAIN = "bool findsDefaults(); int main() { return !findsDefaults(); }"
Path("plain.cpp").write_text(MAIN)
Path("marked.cpp").write_text(f'__attribute__((annotate("prof"))) void work() {{}} {MAIN}')
run("clang++", "-c", "plain.cpp")
run("clang++", "-c", "marked.cpp", plugin)

for compiler in (["clang++", plugin], ["profrewrite", "g++"],
                 ["clang++", plugin, "-fplugin-arg-profrewrite-link=explicit"],
                 ["profrewrite", "--link=explicit", "g++"]):
    run(*compiler, "-Wall", "-Wextra", "-pedantic", "-Werror", "-c", source, "-o", "unmarked.o")
    assert (b"dlopen" in Path("unmarked.o").read_bytes()) != ("explicit" in str(compiler)), compiler
    for objects in (["plain.o"], ["marked.o", *link]):
        run("clang++", "unmarked.o", *objects, "-o", "app")
        assert not run("./app").stderr, compiler
