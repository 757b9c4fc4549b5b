"""prof report --callers gives true counts and shares under recursion, and says when it cannot."""
# RUN: rm -rf %t && mkdir %t && cd %t
# RUN: %clang %plugin -O1 %S/Inputs/parser.c -o app && %python %s %source/test/profiles

import json
import re
import sys
from pathlib import Path

from runs import load, run


def callers(name, file, *options, status=0):
    result = run("prof", "report", "--callers", name, *options, file, status=status)
    return result.stderr if status else result.stdout


def table(report, title):
    """The figures of each row, by its label."""
    lines = report.split(f"\n{title}:\n")[1].split("\n\n")[0].splitlines()
    start = re.search("Calle[re]", lines[0]).start()
    return {line[start:].split("  ")[0]: line[:start].split() for line in lines[1:]}


def counts(report, title):
    return {label: int(row[0]) for label, row in table(report, title).items() if label != "(self)"}


# The saved tree's parent links give each call's caller, however deep the input.
run("./app", PROF_OUTPUT="run.json")
profile = load("run.json")
labels = [profile["ranges"][node["range"]]["label"] for node in profile["tree"]]
links = {}
for label, node in zip(labels[1:], profile["tree"][1:]):
    if node["parent"] is not None:
        pair = (labels[node["parent"]], label)
        links[pair] = links.get(pair, 0) + node["count"]
assert links == {("main", "sum"): 1, ("group", "sum"): 1000, ("sum", "factor"): 2001,
                 ("factor", "factor"): 1000, ("factor", "group"): 1000, ("factor", "number"): 1001}
assert len(labels) < 15, labels

# The tree says where a row's callees went.
tree = run("prof", "report", "--report", "tree", "--no-fold", "run.json").stdout
folded = [line.split()[0] for line in tree.splitlines() if "under the outer call" in line]
assert folded == ["group"], tree

# The report gives each caller too, also from a merged profile.
run("prof", "merge", "-o", "twice.json", "run.json", "run.json")
for file, times in (("run.json", 1), ("twice.json", 2)):
    report = callers("*", file)
    assert "incomplete" not in report, report
    for label in ("sum", "factor", "group", "number"):
        assert counts(report, f"Callers of {label}") == {
            caller: times * count for (caller, callee), count in links.items() if callee == label}
        assert counts(report, f"Callees of {label}") == {
            callee: times * count for (caller, callee), count in links.items() if caller == label}

# Each list shares out the label's Total.
index_of = {row["label"]: index for index, row in enumerate(profile["ranges"])}
profile["tree"] = [
    {"range": index_of[label], "parent": parent, "count": 1, "self_ns": self_ns}
    for label, parent, self_ns in (("main", None, 5), ("sum", 0, 100), ("group", 1, 200),
                                   ("sum", 2, 50), ("number", 3, 400), ("sum", None, 250))]
Path("made.json").write_text(json.dumps(profile))
report = callers("sum", "made.json")
assert table(report, "Callers of sum") == {
    "main": ["1", "750.0ns", "75.0%"], "(no range)": ["1", "250.0ns", "25.0%"],
    "group": ["1", "-", "-"]}
assert table(report, "Callees of sum") == {
    "(self)": ["400.0ns", "40.0%"], "number": ["1", "400.0ns", "40.0%"],
    "group": ["1", "200.0ns", "20.0%"]}
assert "outermost" in report and "~" not in report
assert "hides 3 rows" in callers("sum", "made.json", "--limit", "1")

# Workers add to a callee's time, and not to its caller's.
parallel = [*profile["tree"][:4], {**profile["tree"][4], "self_ns": 1400, "worker_ns": 1000}]
Path("parallel.json").write_text(json.dumps({**profile, "tree": parallel}))
report = callers("sum", "parallel.json")
assert table(report, "Callers of sum")["main"] == ["1", "750.0ns", "100.0%"]
assert table(report, "Callees of sum")["number"][2] == "80.0%" and "OpenMP" in report

Path("regrouped.json").write_text(json.dumps({**profile, "tree_regrouped": True}))
run("prof", "merge", "-o", "merged.json", "made.json", "regrouped.json")
report = callers("sum", "merged.json")
assert table(report, "Callers of sum")["main"][2] == "~75.0%" and "too many paths" in report
assert "too many paths" in run("prof", "report", "--report", "tree", "merged.json").stdout

saved = Path(sys.argv[1])
assert "may be incomplete" in callers("fib", saved / "version-1.json")
report = callers("helper", saved / "version-1-sampled.json")
assert table(report, "Sampled callers of helper") == {"stage": ["25", "~101.5ms", "~100.0%"]}
assert table(report, "Sampled callees of helper") == {
    "(self)": ["24", "~97.58ms", "~96.2%"], "thread_ms": ["1", "~3.891ms", "~3.8%"]}

assert "no label or sampled function matches" in callers("product", "run.json", status=2)
assert "not in the call tree" in callers("span", saved / "version-1.json", status=2)
assert "whole tree" in callers("sum", "run.json", "--depth", "2", status=2)
