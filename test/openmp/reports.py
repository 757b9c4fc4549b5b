"""Shares and balance in the report of a made-up profile: whole, cut and merged."""
# REQUIRES: newest
# RUN: %in-new-folder %python %s

import json
from pathlib import Path

from runs import run

MS = 1000000


def save(path, rank, balance, call_ms=0):
    """main takes 100 ms, half of it in phase, where four threads work for 120 ms in all."""
    totals = {"main": 100, "phase": 50, "work": 120}
    Path(path).write_text(json.dumps({
        "format": "prof", "version": 1, "rank": rank,
        "overhead": {"timed_ps": call_ms * MS * 1000},
        "ranges": [{"label": label, "count": 1, "total_ns": ms * MS, "mean_ns": ms * MS}
                   for label, ms in totals.items()],
        "tree": [{"range": 0, "parent": None, "count": 1, "self_ns": 50 * MS},
                 {"range": 1, "parent": 0, "count": 1, "self_ns": 30 * MS},
                 {"range": 2, "parent": 1, "count": 4, "self_ns": 120 * MS, "worker_ns": 100 * MS,
                  "across_threads": {"count": 4, **{f"{key}_ns": ms * MS for key, ms in
                                                    zip(("min", "mean", "max"), balance)}}}]}))


def check(arguments, *expected):
    text = run("prof", "report", "--report", "tree", *arguments).stdout
    lines = [" ".join(line.split()) for line in text.splitlines()]
    for line in expected:
        assert line in lines, f"no {line!r} in\n{text}"


save("0.json", 0, (20, 30, 45))
check(["0.json"],
      "main 1 100.0ms 50.0ms 100.0%",
      "phase 1 50.0ms 30.0ms 50.0%",
      "work 4 120.0ms 120.0ms 80.0% (summed over threads)",
      "4 20.0ms 30.0ms 45.0ms 50.0% work phase")
check(["--depth", "2", "0.json"], "main 1 100.0ms 50.0ms 100.0%", "phase 1 50.0ms 30.0ms 50.0%")
check(["--filter", "phase", "0.json"], "4 20.0ms 30.0ms 45.0ms 50.0% work phase")

# The 40 ms that work's calls cost are mostly on workers, and so no large part of phase.
save("costly.json", 0, (20, 30, 45), call_ms=10)
check(["costly.json"], "phase 1 50.0ms 30.0ms 50.0%")

save("1.json", 1, (10, 30, 60))
run("prof", "merge", "-o", "all.json", "0.json", "1.json")
check(["all.json"],
      "phase 2 100.0ms 60.0ms 50.0%",
      "8 10.0ms 30.0ms 60.0ms 100.0% work phase")
