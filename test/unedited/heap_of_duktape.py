"""The heap of a real program, against valgrind's count."""
# REQUIRES: duktape, valgrind
# RUN: %in-new-folder %clang %source/test/programs/duktape/run_js.c \
# RUN:   -lduktape -o duk && %python %s

import re
from pathlib import Path

from runs import run
from unedited import profiled

Path("work.js").write_text("""var kept = [];
for (var i = 0; i < 3000; i++) kept[i % 500] = JSON.parse(JSON.stringify({id: i, text: 'n' + i}));
""")
usage = re.search(r"heap usage: (\d+) allocs \d+ frees (\d+) bytes",
                  run("valgrind", "./duk", "work.js").stderr.replace(",", ""))
work = profiled("--heap", "./duk", "work.js").profile["work"]
print(work, usage.groups())
for ours, theirs in zip((work["host_allocations"], work["host_allocated_bytes"]), usage.groups()):
    assert int(theirs) > 10000 and abs(ours / int(theirs) - 1) < 0.01
