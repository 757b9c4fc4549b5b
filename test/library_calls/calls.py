"""calls= puts ranges around calls alone, counts a marked function once, and changes no result."""
# RUN: %in-new-folder %python %s %S/Inputs %compilers

import sys

from compilers import compile_with
from runs import run
from unedited import profiled, stacks

inputs = sys.argv[1]
IN_C = {"argument": 21, "lib_add": 12, "lib_last": 3, "lib_pure": 3, "lib_pair": 3, "lib_each": 3,
        "lib_each;callback": 3, "lib_here": 3, "memcpy": 1, "read": 1}
IN_CXX = {"argument": 4, "lib::Meter::add": 3, "lib::size": 1, "lib::fail": 1, "passes_on": 2,
          "passes_on;lib::fail": 2, "caught": 3, "lib::twice<int>": 3, "lib_add": 3, "lib_pure": 6,
          "lib::apply<main::lambda@31>": 1,
          "lib::apply<main::lambda@31>;lib::apply<main::lambda@30>": 2}
CXX_PATTERNS = ["lib_*", "lib::[!t]*", "lib::twice"]

for way in sys.argv[2:]:
    compile_with(way, [], f"{inputs}/library.c", "-c")
    for source, patterns, expected in (("caller.c", ["lib_*", "read", "memcpy"], IN_C),
                                       ("caller.cpp", CXX_PATTERNS, IN_CXX)):
        run("g++" if source.endswith("pp") else "gcc", "-w", f"{inputs}/{source}", "library.o",
            "-o", "app")
        output = run("./app").stdout
        for flags in (["-O0", "-g"], ["-O2", "-D_FORTIFY_SOURCE=2"]):
            print(way, source, flags)
            built = compile_with(way, [f"calls={each}" for each in patterns], f"{inputs}/{source}",
                                 "library.o", *flags, "-Wall", "-Wextra", "-Wshadow", "-o", "app")
            lacks_pack = way == "launcher" and source == "caller.cpp"
            assert built.stderr.count("warning") == lacks_pack, built.stderr
            assert ("'lib_pure' is not profiled: it is repeated" in built.stderr) == lacks_pack
            result = profiled("", "./app")
            tree = {stack: count for stack, count in stacks(result.path).items()
                    if not stack.startswith("lib_marked")}
            assert tree == {stack: count for stack, count in expected.items()
                            if not (lacks_pack and stack == "lib_pure")}, tree
            assert result.counts.get("lib_marked", 9) == 9
            assert result.stdout == output and "Note: left" not in result.stderr
            assert not result.warnings
