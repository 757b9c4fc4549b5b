"""prof merge gives the figures of all the ranks' calls pooled, and refuses files that clash."""
# RUN: %in-new-folder %python %s %source/test/profiles/version-1.json

import collections
import json
import random
import re
import statistics
import sys
from pathlib import Path

from runs import load, rows, run


def save(name, rank, calls, **more):
    ranges = [{"label": label, "count": len(times), "total_ns": sum(times), "sum_ns": sum(times),
               "self_ns": sum(times), "mean_ns": round(statistics.mean(times)),
               "min_ns": min(times), "max_ns": max(times), "std_ns": round(statistics.stdev(times)),
               "histogram": sorted(collections.Counter(times).items())}
              for label, times in calls.items()]
    Path(name).write_text(json.dumps({"format": "prof", "version": 1, "rank": rank, "pid": 7,
                                      "world_size": 9, "ranges": ranges, **more}))
    return name


def merge(*files, status=0):
    return run("prof", "merge", "-o", "out.json", *files, status=status)


generator = random.Random(1)
calls = {rank: {"many": [int(generator.lognormvariate(10 + (rank == 3), 1)) for _ in range(3000)],
                "few": [generator.randrange(10**6) for _ in range(5)]} for rank in (0, 1, 3, 4)}
calls[1]["rare"] = [100, 300]
files = [save(f"{rank}.json", rank, each) for rank, each in calls.items()]
report = merge(*files).stdout
assert report == run("prof", "report", "out.json").stdout
assert "Note: missing 5 of 9 ranks: 2, 5-8" in report
assert re.search(r"^rare +1 +0.0ns +100.0ns +400.0ns +300.0% +1$", report, re.MULTILINE), report

whole = rows("out.json")
for label, tolerance in (("few", 0), ("many", 0.002)):
    row, totals = whole[label], {rank: sum(each[label]) for rank, each in calls.items()}
    times = sorted(time for each in calls.values() for time in each[label])
    assert (row["count"], row["total_ns"], row["min_ns"], row["max_ns"]) == (
        len(times), sum(times), times[0], times[-1])
    for key, value in (("median", statistics.median(times)), ("mean", statistics.mean(times)),
                       ("p95", statistics.quantiles(times, n=20, method="inclusive")[-1]),
                       ("std", statistics.stdev(times))):
        assert abs(row[f"{key}_ns"] - value) <= 1 + tolerance * value, (label, key, value, row)
    assert row["across_ranks"] == {
        "count": 4, "min_ns": min(totals.values()), "mean_ns": (sum(times) + 2) // 4,
        "max_ns": max(totals.values()), "slowest_rank": max(totals, key=totals.get)}
imbalance = 100 * (max(totals.values()) / statistics.mean(totals.values()) - 1)
assert re.search(rf"^many .* {imbalance:.1f}% +3$", report, re.MULTILINE), report

# A rank's table is the one that its own file gives.
tables = {rank: run("prof", "report", f"{rank}.json").stdout.split("\n\nNote")[0].rstrip().replace(
    "Ranges:", f"Ranges of rank {rank}:") + "\n" for rank in calls}
assert run("prof", "report", "--rank", "1", "out.json").stdout == tables[1]
assert run("prof", "report", "--group-by", "rank", "out.json").stdout == "".join(tables.values())
assert "Ranges of rank 0: none" in run("prof", "report", "--rank", "0", "--filter", "rare",
                                       "out.json").stdout
assert "Call tree" in run("prof", "report", "--rank", "1", "--report", "tree", "1.json").stdout
for arguments, cause in [
    (["--rank", "2", "out.json"], "no rank 2"),
    (["--rank", "x", "out.json"], "a rank's number"),
    (["--rank", "0", "1.json"], "rank 1 alone"),
    (["--rank", "1", "--report", "tree", "out.json"], "the rank's own file"),
    (["--group-by", "rank", sys.argv[1]], "no ranks"),
    (["--rank", "0", sys.argv[1].replace(".json", "-merged.json")], "an earlier release"),
]:
    assert cause in run("prof", "report", *arguments, status=2).stderr, arguments

# In stages, and with a rank in two files, the ranks compare as before.
run("prof", "merge", "-o", "half.json", *files[2:])
merge(*files[:2], "half.json")
for label, row in rows("out.json").items():
    assert (row["across_ranks"], row["by_rank"]) == (
        whole[label]["across_ranks"], whole[label]["by_rank"])
assert "added up" in merge("1.json", save("child.json", 1, {"rare": [50, 50]}, pid=8)).stderr
assert rows("out.json")["rare"]["across_ranks"]["min_ns"] == 500
assert rows("out.json")["rare"]["by_rank"] == [
    {"rank": 1, "count": 4, "total": 500, "self": 500, "mean": 125, "min": 50, "max": 300,
     "median": None}]

sample = load(sys.argv[1])
for rank in (0, 1):
    Path(f"sample{rank}.json").write_text(json.dumps({**sample, "rank": rank}))
merge("sample0.json", "sample1.json")
twice = load("out.json")
assert [(node["parent"], node["total_ns"]) for node in twice["tree"]] == [
    (node["parent"], 2 * node["total_ns"]) for node in sample["tree"]]
assert twice["work"] == {name: 2 * amount for name, amount in sample["work"].items()}
assert twice["gpu"]["kernels"][0]["total_ns"] == 2 * sample["gpu"]["kernels"][0]["total_ns"]

# A figure that only some parts have is a lower bound, also after a further merge.
timed = load(save("timed.json", None, {"a": [5, 5]}, functions=[{"name": "g", "calls": 3}]))
timed["ranges"][0]["cpu_ns"] = 8
Path("timed.json").write_text(json.dumps(timed))
assert "+" not in merge("timed.json", "timed.json", save("empty.json", None, {})).stdout
run("prof", "merge", "-o", "mixed.json", "timed.json",
    save("plain.json", None, {"a": [5, 5]}, pid=8))
report = merge("mixed.json", save("empty.json", None, {}, pid=9)).stdout
assert load("out.json")["partial"] == ["cpu", "calls"] and load("out.json")["processes"] == 3
assert re.search(r"^a +4 +20.0*ns +8.0*ns\+ ", report, re.MULTILINE) and " 3+" in report, report
assert "not every merged profile recorded cpu, calls; + marks a lower bound" in report


def save_trace(name, rank, origin_ns, ending="]"):
    header = {"ph": "M", "name": "prof_run", "pid": 7,
              "args": {"origin_ns": origin_ns, "rank": rank, "world_size": 3}}
    event = {"ph": "X", "name": name, "pid": 7, "tid": 7, "ts": 1.001, "dur": 2}
    Path(name).write_text(json.dumps([header, event])[:-1] + ending)
    return name


result = merge(save_trace("late", 0, 18 * 10**17 + 5002),
               save_trace("early", 2, 18 * 10**17, ending=', {"ph": "X", "na'))
assert "early: it is cut short" in result.stderr and "missing 1 of 3 ranks: 1" in result.stderr
assert [(event["name"], event["pid"], event["ts"]) for event in load("out.json")[1:]] == [
    ("late", 1, 6.003), ("early", 2, 1.001)]

earlier = Path("out.json").read_bytes()
for inputs, cause in [
    (["0.json", "0.json"], "both hold rank 0"),
    (["half.json", "3.json"], "both hold rank 3"),
    (["0.json", save("none.json", None, {})], "none.json has no rank"),
    (["0.json", "late"], "late: it is a trace"),
    (["late", "0.json"], "0.json: it is not a trace"),
    (["late", "late"], "both hold rank 0"),
    (["late", save_trace("broken", 1, 1, ending=", what]")], "broken: event 3 is not"),
    ([save(f"huge{rank}.json", rank, {"a": [2**61, 2**61]}) for rank in (0, 1)], "more than 2^63"),
    (["0.json", "absent.json"], "absent.json: No such file"),
]:
    assert cause in merge(*inputs, status=2).stderr, inputs
    assert Path("out.json").read_bytes() == earlier
