"""prof subtract gives what ran between two profiles, and leaves unknown what it cannot know."""
# RUN: %in-new-folder %clang %plugin -O1 -g %S/Inputs/server.c -o server %link
# RUN: %python %s %source/test/profiles

import collections
import json
import random
import re
import statistics
import sys
from pathlib import Path

from runs import load, rows, run, saved_counts
from server import Server


def subtract(earlier, later, status=0):
    return run("prof", "subtract", "-o", "out.json", earlier, later, status=status)


with Server(PROF_CPU="1", PROF_OUTPUT="exit.json") as server:
    server.do("requests 500", "nap 20000", "begin idle", "end idle", "begin across", "save a.json",
              "requests 100", "nap 1", "nap 2", "end across", "begin new", "save b.json")
report = subtract("a.json", "b.json").stdout
assert report == run("prof", "report", "out.json").stdout
out, a, b, row = load("out.json"), load("a.json"), load("b.json"), rows("out.json")
counts = {"serve": 1, "request": 100, "parse": 100, "nap": 2, "across": 1, "new": 1}
assert saved_counts("out.json") == counts
assert {out["ranges"][node["range"]]["label"]: node["count"] for node in out["tree"]} == counts
assert out["interval"] == {"from_ns": a["duration_ns"], "to_ns": b["duration_ns"]}
assert re.search(r"Note: this is an interval of \S+s, from \S+s to \S+s into the run", report)
assert "begun before the interval, and timed from its start: serve, across\n" in report
assert "still open at the end of the interval, and timed until then: serve, new\n" in report
for time in (row["serve"]["total_ns"], row["serve"]["max_ns"], out["tree"][0]["total_ns"]):
    assert abs(time - out["duration_ns"]) < 1000, (time, out["duration_ns"])
assert row["serve"]["cpu_ns"] == b["ranges"][0]["cpu_ns"] - a["ranges"][0]["cpu_ns"]
assert out["counters"] == row["serve"]["counters"] == {"bytes": 10000}
assert row["parse"]["self_counters"] == {"bytes": 10000}
assert row["request"]["work"] == out["work"] == {"host_allocated_bytes": 10000}
assert abs(row["nap"]["min_ns"] + row["nap"]["max_ns"] - row["nap"]["total_ns"]) < 1000

# The peak of 500 bytes came before the interval.
assert [row["parse"]["host_peak"][key] for key in ("max_bytes", "p99_bytes")] == [None, 100]
assert row["serve"]["host_peak"]["mean_bytes"] is None
assert re.search(r"^serve .* -$", report, re.MULTILINE), report
assert "\nserve,1,,,,,,,,\n" in run("prof", "export", "--format", "csv", "--value", "hostpeak",
                                    "out.json").stdout
for command in (["export", "--format", "html"], ["report", "--report", "stats,tree"],
                ["diff", "out.json"], ["merge", "-o", "twice.json", "out.json"]):
    assert not run("prof", *command, "out.json").stderr
assert rows("twice.json")["parse"]["host_peak"]["max_bytes"] is None
subtract("b.json", "exit.json")
assert saved_counts("out.json") == {"serve": 1, "new": 1}

with Server(PROF_SAMPLE="1") as server:
    server.do("warm_up 100", "compute 50", "save cold.json", "compute 100", "save warm.json")
subtract("cold.json", "warm.json")
out = load("out.json")
cold, warm, between = ({function["name"]: function["total_samples"] for function in
                        load(name)["functions"]} for name in ("cold.json", "warm.json", "out.json"))
assert cold["warm_up"] and not between.get("warm_up")
assert between["compute"] == warm["compute"] - cold.get("compute", 0) > 0
assert sum(frame["samples"] for frame in out["frames"]) == out["sampling"]["samples"]
assert sum(line["samples"] for line in out["lines"]) <= out["sampling"]["samples"]


def save(name, duration_ns, times, running=(), **more):
    """A profile as the runtime saves it, whose clock's rate is measured anew each time."""
    times = [*times, *running]
    shifts = {time: max(time.bit_length() - 7, 0) for time in times}
    middles = [(time >> shifts[time] << shifts[time]) + (1 << shifts[time]) // 2 for time in times]
    least, most = min(times), max(times)
    points = times if len(times) <= 64 else [min(max(each, least), most) for each in middles]
    histogram = collections.Counter(round(point * (1 + duration_ns / 10**18)) for point in points)
    Path(name).write_text(json.dumps({
        "format": "prof", "version": 1, "pid": 7, "run_id": 1, "duration_ns": duration_ns,
        "ranges": [{"label": "f", "count": len(times), "total_ns": sum(times), "sum_ns": sum(times),
                    "mean_ns": sum(times) // len(times), "min_ns": min(times), "max_ns": max(times),
                    "median_ns": 0, "p95_ns": 0, "p99_ns": 0, "open_count": len(running),
                    "open_ns": list(running), "histogram": sorted(histogram.items())}], **more}))
    return name


def durations(count, scale):
    return [int(generator.lognormvariate(scale, 1)) + 1 for _ in range(count)]


generator = random.Random(1)
for before, during, scale in ((40, 2000, 15), (5000, 1000, 15), (5000, 1000, 5), (30, 20, 15)):
    old, new = [1, 10**10, *durations(before, scale + 1)], durations(during, scale)
    running = [time // 2 for time in new[:during // 200]]
    subtract(save("0.json", 10**11, old, running), save("1.json", 2 * 10**11, old + new))
    row = rows("out.json")["f"]
    assert (row["count"], row["total_ns"]) == (during, sum(new) - sum(running))
    assert sum(count for _, count in row["histogram"]) == during
    percentiles = statistics.quantiles(new, n=100, method="inclusive")
    for key, percent in (("median", 50), ("p95", 95), ("p99", 99)):
        assert during < 100 or abs(row[f"{key}_ns"] / percentiles[percent - 1] - 1) < 0.03, row
    for key, value in (("min", min(new)), ("max", max(new)), ("std", statistics.stdev(new))):
        assert row[f"{key}_ns"] is None if during > 64 else abs(row[f"{key}_ns"] / value - 1) < 1e-3

subtract(save("0.json", 10**9, [500] * 100), save("1.json", 2 * 10**9, [500] * 150 + [9000]))
assert (rows("out.json")["f"]["min_ns"], rows("out.json")["f"]["max_ns"]) == (None, 9000)
Path("rank.json").write_text(json.dumps({**load("out.json"), "rank": 0}))
assert "a sum of intervals" in run("prof", "merge", "-o", "job.json", "rank.json").stdout
assert [(row["min"], row["max"]) for row in rows("job.json")["f"]["by_rank"]] == [(None, 9000)]
subtract("0.json", save("1.json", 2 * 10**9, [9000] * 200))
assert rows("out.json")["f"]["median_ns"] is None

sample = load(f"{sys.argv[1]}/version-1.json")
Path("old.json").write_text(json.dumps(sample))
sample["duration_ns"] += 1
for key in ("count", "timed_count", "total_ns"):
    sample["gpu"]["kernels"][0][key] += 5
Path("newer.json").write_text(json.dumps(sample))
assert "does not say whether" in subtract("old.json", "newer.json").stderr
assert [(kernel["count"], kernel["total_ns"], kernel["max_ns"])
        for kernel in load("out.json")["gpu"]["kernels"]] == [(5, 5, None)]

# An overload gets its parameters once there is another.
functions = [{"name": name, "file": "a.cc", "line": line, "calls": calls}
             for name, line, calls in (("f", 1, 10), ("f(char)", 2, 12), ("f(int)", 1, 13))]
subtract(save("0.json", 1, [1], functions=functions[:1]),
         save("1.json", 2, [1], functions=functions[1:]))
assert {each["name"]: each["calls"] for each in load("out.json")["functions"]} == {
    "f(char)": 12, "f(int)": 3}

with Server() as server:
    server.do("requests 1", "save before.json", "reset now", "requests 5", "save after.json")
with Server(PROF_SCHEDULE="active=1") as server:
    server.do("requests 1", "save first.json", "step now", "requests 5", "save second.json")
for earlier, later, cause in [
    ("b.json", "a.json", "name the earlier one first"),
    ("a.json", "a.json", "same moment"),
    ("a.json", "after.json", "not of one run"),
    ("0.json", save("exec.json", 2, [1], run_id=2), "not of one run"),
    ("before.json", "after.json", "prof_reset()"),
    ("first.json", "second.json", "different cycles"),
    (save("more.json", 1, [1, 1]), "1.json", "has 2 calls of f, and 1.json only 1"),
    (save("one.json", 1, [1], filter="f"), "1.json", "do not hold the same labels"),
    ("out.json", "b.json", "an interval already"),
    (f"{sys.argv[1]}/version-1-merged.json", "b.json", "not the profile of one process"),
]:
    assert cause in subtract(earlier, later, status=2).stderr, (earlier, later)
