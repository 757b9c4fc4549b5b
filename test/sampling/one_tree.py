"""Samples hang under the exact ranges, obey the switches, and reach every output."""
# RUN: %in-new-folder %clang %plugin %arg-count='helper' -O2 -g -fno-optimize-sibling-calls \
# RUN:   %S/Inputs/marked.c -o marked %link
# RUN: profrewrite gcc -O2 -g -fno-optimize-sibling-calls %S/Inputs/marked.c -o by-gcc %link
# RUN: %clang %plugin -O2 -fno-optimize-sibling-calls %S/Inputs/marked.c -o linked-in \
# RUN:   -Wl,--undefined=prof_abi_attach %build/lib/libprofrt.a
# RUN: %python %s

import os
import re
import signal

from runs import load, rows, run
from samples import functions, sample, stacks, total_ms

WANTED = {"main;driver;solve;unmarked;inlined", "main;driver;solve;stage;phase;helper"}


def hot_stacks(path):
    return {re.sub(r";(thread_ms|_*getrusage).*", "", stack)
            for stack, value in stacks(path).items() if value > 30e6}


def sampled(program, *arguments, status=0, **variables):
    return run(program, *arguments, status=status, PROF_SAMPLE="1", PROF_OUTPUT="run.json",
               **variables)


for program, mode in (("./by-gcc", "switches"), ("./marked", "switches"), ("./marked", "")):
    report = sampled(program, mode, PROF_REPORT="table,tree", PROF_CPU="1").stderr
    assert hot_stacks("run.json") == WANTED and "unwanted" not in functions("run.json"), report
    tree = report.split("Call tree:")[1].split("Functions:")[0]
    assert len(re.findall(r" solve ", tree)) == 1, tree
    assert re.search(r"^ +1 +[\d.]+m?s +~[\d.]+ms .* {4}solve +marked.c:\d+", tree, re.MULTILINE)
    assert re.search(r"^ +1 +[\d.]+m?s +~\S+ .* nap ", tree, re.MULTILINE), "it only waits"
    assert re.search(r"estimate from \d+ samples", report)

assert rows("run.json")["solve"]["cpu_ns"] >= 270e6 and rows("run.json")["nap"]["cpu_ns"] < 100e6
found = functions("run.json")
assert [found[name]["calls"] for name in ("helper", "solve", "driver")] == [1, 1, None]
assert sum(stacks("run.json").values()) == load("run.json")["sampling"]["sampled_ns"]

# The saved profile needs no binary.
os.rename("marked", "moved")
assert run("prof", "report", "--report", "table,tree", "run.json").stdout == report
lines = run("prof", "report", "--lines", "inl*", "run.json").stdout
assert re.search(r"~100.0% .*marked.c:7$", lines, re.MULTILINE)
os.rename("moved", "marked")
assert all("phase" in stack for stack in stacks("run.json", "--filter", "phase"))
assert sum(stacks("run.json", "--depth", "2").values()) == sum(stacks("run.json").values())
assert max(stack.count(";") for stack in stacks("run.json", "--depth", "2")) == 1

os.rename("run.json", "first.json")
sampled("./marked", "crash", status=-signal.SIGABRT)
assert hot_stacks("run.json") == WANTED
run("prof", "merge", "-o", "both.json", "first.json", "run.json")
parts = [functions(path)["helper"] for path in ("first.json", "run.json")]
for key in ("self_ns", "total_ns", "samples", "calls"):
    assert functions("both.json")["helper"][key] == sum(part[key] for part in parts)
assert hot_stacks("both.json") == WANTED and functions("both.json")["solve"]["calls"] == 2

sampled("./marked", "steps", PROF_SCHEDULE="wait=1,active=1,repeat=1")
assert total_ms("run.json", "helper") > 50 and not total_ms("run.json", "unwanted")
assert re.search(r"^ +~[\d.]+ms +~0\S* +~-100% .* inlined$",
                 run("prof", "diff", "first.json", "run.json").stdout, re.MULTILINE)

# Of the two runtimes, the program's own reports. It has no debug information.
result = sample("./linked-in")
assert hot_stacks(result.path) == {re.sub(";inlined|;stage", "", stack) for stack in WANTED}
assert rows(result.path)["solve"]["count"] == 1 and total_ms(result.path, "main") < 450
assert re.search("in linked-in, which has no debug information; -g", result.stderr)
