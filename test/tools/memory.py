"""prof needs memory for what was counted alone, and says so when it has too little."""
# RUN: rm -rf %t && mkdir %t && cd %t && %python %s

import json
from pathlib import Path

from runs import run


def save(name, labels, duration_ns):
    """Each node has one counter of many."""
    counters = [{f"counter{i % 1000}": 1} for i in range(labels)]
    Path(name).write_text(json.dumps({
        "format": "prof", "version": 1, "pid": 7, "run_id": 1, "duration_ns": duration_ns,
        "ranges": [{"label": f"f{i}", "count": 1, "total_ns": 1, "mean_ns": 1, "counters": each}
                   for i, each in enumerate(counters)],
        "tree": [{"range": i, "count": 1, "self_ns": 1, "counters": each}
                 for i, each in enumerate(counters)]}))


def within(megabytes, command, status=0):
    return run("sh", "-c", f"ulimit -v {megabytes * 1024} && exec prof {command}", status=status)


save("a.json", 10000, 1)
save("b.json", 10000, 2)
within(150, "merge -o /dev/null a.json b.json")

header = {"ph": "M", "name": "prof_run", "args": {"origin_ns": 1}}
Path("trace.json").write_text(json.dumps([header, {"ph": "X", "args": [{}] * 100000}]))
for command in ("report a.json", "export --format html a.json", "diff a.json b.json",
                "merge -o out.json a.json", "subtract a.json b.json",
                "merge -o out.json trace.json",
                "run -- sh -c 'cp a.json b.json \"${PROF_OUTPUT%/*}\"'"):
    assert within(12, command, status=2).stderr.startswith("prof: out of memory"), command
