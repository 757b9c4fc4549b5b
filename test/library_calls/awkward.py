"""An awkward call has its range, or a warning of its own, and never costs a file its others."""
# RUN: %in-new-folder %python %s %S/Inputs %compilers

import re
import sys

from compilers import compile_with
from unedited import profiled

inputs = sys.argv[1]
PATTERNS = ["lib_add", "lib::take", "lib::shared", "*::begin", "sigaction"]
DECLINED = {"lib_add": "it is part", "lib::List::begin": "it is implicit",
            "lib::shared": "it returns a", "sigaction": "it is in"}

for way in sys.argv[2:]:
    compile_with(way, [], f"{inputs}/library.c", "-c")
    built = compile_with(way, ["calls=lib_add"], f"{inputs}/old.c", "library.o", "-std=c89",
                         "-pedantic", "-Werror", "-o", "app")
    assert not built.stderr and profiled("", "./app").counts == {"lib_add": 3}, built.stderr

    # Only the launcher's: older Clangs have no <coroutine> that they can compile.
    if way != "launcher":
        continue
    built = compile_with(way, [f"calls={each}" for each in PATTERNS], f"{inputs}/awkward.cpp",
                         "library.o", "-std=c++20", "-o", "app")
    declined = dict(re.findall(r"call of '(.*)' is not profiled: (it \w+ \w+)", built.stderr))
    assert declined == DECLINED and built.stderr.count("warning") == len(DECLINED), built.stderr
    result = profiled("", "./app")
    assert result.stdout == "14\n" and result.counts == {"lib_add": 2, "lib::take": 2}
