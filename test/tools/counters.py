"""Counters are exact over threads and recursion, follow tags, and survive save, merge and diff."""
# RUN: rm -rf %t && mkdir %t && cd %t
# RUN: %clang %plugin -O1 %S/Inputs/counting.c -o app %link -pthread && %python %s

import json
import re

from runs import load, rows, run, saved_counts

printed = run("./app", PROF_OUTPUT="run.json", PROF_REPORT="table,tree",
              PROF_TRACE="trace.json").stderr
print(printed)
assert "prof:" not in printed and "forgotten" not in printed and "still open" not in printed
assert printed == run("prof", "report", "--report", "table,tree", "run.json").stdout

assert saved_counts("run.json") == {
    "worker": 4, "even": 120000, "odd": 80000, "first": 1, "second": 1, "shaped [2x2]": 3,
    "shaped [3x3]": 1, "marker [outer]": 1, "marker [inner]": 1, "jumps [left]": 1,
    "late": 2, "late [0]": 1, "late [1]": 1}
assert "shaped [3x3]" in [event["name"] for event in load("trace.json")]

# As with time, a label's total holds all that was counted while it was open, once.
ranges = rows("run.json")
names = {"a rather long name 0": 3, "a rather long name 1": 2}
second = {**names, "huge": 2**64, '"</script>': -3}
assert {label: (row["counters"], row["self_counters"])
        for label, row in ranges.items() if row["counters"]} == {
    "worker": ({"ops": 40000 * 203}, {}),
    "even": ({"ops": 40000 * 203}, {"ops": 40000 * 3}),
    "odd": ({"ops": 40000 * 202}, {"ops": 40000 * 200}),
    "first": ({**names, "huge": 2**63 - 1}, {}),
    "second": (second, second),
    "shaped [2x2]": ({"flops": 12, "bytes": 12},) * 2,
    "shaped [3x3]": ({"flops": 10, "bytes": 8}, {"flops": 6, "bytes": 4}),
    "late": ({"items": 101},) * 2,
    "late [0]": ({"items": 1},) * 2,
    "late [1]": ({"items": 101}, {"items": 100}),
    "marker [outer]": ({"bytes": 1},) * 2}
assert re.search(r"^\(no range\) +7 +7 +-$", printed, re.MULTILINE)

row = ranges["shaped [3x3]"]
rate, ratio = re.search(r"^shaped \[3x3\] +10 +6 +(\S+) +(\S+)$", printed, re.MULTILINE).groups()
assert abs(float(rate) * row["total_ns"] / 10 - 1) < 0.001 and ratio == "1.25"
rate = re.search(r"^worker +8120000 +0 +(\d+)$", printed, re.MULTILINE)[1]
assert abs(int(rate) - 8120000e9 / ranges["worker"]["total_ns"]) <= 1


def export(*options, file="run.json", status=0):
    return run("prof", "export", *options, file, status=status)


def tree_value(*options, file="run.json"):
    return json.loads(export("--format", "tree", "--value", *options, file=file).stdout)["value"]


assert export("--format", "folded", "--value", "ops").stdout.splitlines() == [
    "worker;even 40000", "worker;even;odd 4000000", "worker;even;odd;even 80000",
    "worker;even;odd;even;odd 4000000", "(no range) 7"]
assert export("--format", "folded", "--value", "ops", "--depth", "1").stdout.startswith(
    "worker 8120000\n")
assert tree_value("flops", "--filter", "shaped") == 18
assert tree_value("ops", "--filter", "odd") == 8080000
assert "below 0" in export("--format", "folded", "--value", '"</script>').stderr
assert '"</script>' not in export("--format", "html", "--value", '"</script>').stdout
assert ", ops" in export("--format", "tree", "--value", "flop", status=2).stderr

result = run("./app", "many", PROF_OUTPUT="many.json")
assert "limit of 100 tags" in result.stderr and "limit of 256 counters" in result.stderr
assert result.stderr.count("prof:") == 2
many = saved_counts("many.json")
assert len(many) == 101 and many["scope [(other)]"] == 400 and many[f"scope [{'0' * 1000}]"] == 2
assert sum(load("many.json")["counters"].values()) == 600
assert "null name" in run("./app", "null").stderr

run("prof", "merge", "-o", "sum.json", "many.json", "run.json", "run.json")
assert rows("sum.json")["odd"]["counters"] == {"ops": 80000 * 202}
assert rows("sum.json")["scope [5]"]["counters"] == {"c5": 2}
assert tree_value("flops", file="sum.json") == 36
assert re.search(r"^odd +8080000 +16160000 +\+100.0% +ops$",
                 run("prof", "diff", "run.json", "sum.json").stdout, re.MULTILINE)
assert "| odd | 8080000 | 16160000 | +100.0% | ops |" in run(
    "prof", "diff", "--markdown", "run.json", "sum.json").stdout
