"""Siblings go by their own count, total and self, and by their label's other figures."""
# RUN: %python %s %source/test/profiles/version-1.json

import json
import subprocess
import sys
from pathlib import Path

profile = json.loads(Path(sys.argv[1]).read_text())
index_of = {row["label"]: index for index, row in enumerate(profile["ranges"])}
profile["tree"] = [
    {**profile["tree"][0], "range": index_of[label], "parent": parent, "count": count,
     "self_ns": self_ns}
    for label, parent, count, self_ns in (("solve", None, 1, 300), ("fib", None, 2, 100),
                                          ("jumps", None, 3, 200), ("allocates", 1, 1, 800))]

for key, order in {"count": "jumps fib solve", "total": "fib solve jumps",
                   "self": "solve jumps fib", "max": "solve fib jumps",
                   "label": "fib jumps solve"}.items():
    report = subprocess.check_output(["prof", "report", "--report", "tree", "--sort", key, "-"],
                                     input=json.dumps(profile), text=True)
    rows = report.split("Location\n")[1].splitlines()[:4]
    assert [row.split()[0] for row in rows if row[0] != " "] == order.split(), (key, report)

# Small branches fold into one last row, wherever they stand among their siblings.
profile["tree"] = [
    {**profile["tree"][0], "range": index_of[label], "parent": None, "self_ns": self_ns}
    for label, self_ns in (("fib", 9), ("solve", 600), ("jumps", 9), ("whole", 373), ("worker", 9))]
report = subprocess.check_output(["prof", "report", "--report", "tree", "-"],
                                 input=json.dumps(profile), text=True)
rows = report.split("Location\n")[1].splitlines()[:3]
assert [row.split("  ")[0] for row in rows] == ["solve", "whole", "3 more (folded)"], report
