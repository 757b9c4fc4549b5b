"""Checks the figures of slow_ranges.c against the simulator's exact times."""

import json
import re
from pathlib import Path

from runs import load, rows, run

MS = 1000000
CALLS = ("launching_ns", "copying_ns", "waiting_ns", "allocating_ns", "other_calls_ns")


def profile(*arguments, **variables):
    """Returns the text, the ranges, and the least and the most that some of them lasted."""
    result = run("./program", *arguments, PROF_GPU="1", PROF_REPORT="table,tree", **variables,
                 PROF_OUTPUT="run.txt,run.json")
    lasted = {}
    for label, ms in map(str.split, result.stdout.splitlines()):
        lasted.setdefault(label, []).append(float(ms) * MS)
    return Path("run.txt").read_text(), rows("run.json"), lasted


def traced_work(*labels):
    events = [event for event in load("trace.json") if event.get("args", {}).get("range") in labels]
    times = [(round(event["ts"] * 1000), round(event["dur"] * 1000)) for event in events]
    return sorted((start, start + duration) for start, duration in times)


def union(intervals):
    total = reached = 0
    for start, end in intervals:
        total += max(end - max(start, reached), 0)
        reached = max(reached, end)
    return total


def span(intervals):
    return max(end for _, end in intervals) - intervals[0][0]


def check_idle(row, bounds, busy_ns, late_ns=0):
    least, most = bounds
    assert least - 1000 <= row["work"]["idle_ns"] + busy_ns <= most + 1000 + late_ns, (row, bounds)


def launched(path, label):
    saved = load(path)
    return {work["name"]: (work["count"], work["total_ns"], work.get("bytes"))
            for node in saved["tree"] if saved["ranges"][node["range"]]["label"] == label
            for work in node.get("launched", [])}


def expect(text, *patterns):
    for pattern in patterns:
        assert re.search(pattern.replace(" ", " +"), text, re.M), (pattern, text)


def transfers(times):
    return {"copy to device, pageable": (2 * times, times * MS, times * 10000000),
            "copy to device, pinned": (times, times * 200000, times * 5000000),
            "copy to host, pinned": (times, times * 100000, times * 2500000)}


for sync in ("device", "none"):
    text, ranges, lasted = profile("each", PROF_SYNC=sync, PROF_TRACE="trace.json")
    for label in ("host_bound", "overlapping", "two_devices"):
        check_idle(ranges[label], lasted[label], union(traced_work(label)))
    check_idle(ranges["bystander"], lasted["bystander"], 20 * MS)
    for label in ("host_bound", "overlapping", "two_devices", "transfers", "shapes", "recurse"):
        row = ranges[label]
        assert row["device_span_ns"] == span(traced_work(label)), row
        assert sum(row["work"][key] for key in CALLS) <= row["total_ns"], row
    assert ranges["bystander"]["device_span_ns"] == ranges["bystander"]["work"]["launching_ns"] == 0
    assert [key for key in CALLS[:4] if ranges["transfers"]["work"][key]] == list(CALLS[1:4])
    assert [key for key in CALLS[:4] if ranges["shapes"]["work"][key]] == [CALLS[0], CALLS[2]]
    assert launched("run.json", "transfers") == transfers(1)
    assert launched("run.json", "overlapping") == {"demo::spin": (2, 40 * MS, None)}
    tree = load("run.json")["tree"]
    for index, node in enumerate(tree):
        children = sum(each["total_ns"] for each in tree if each["parent"] == index)
        assert node["total_ns"] == node["self_ns"] + children
    expect(text, r"^Label Total Launch Copy Wait Alloc OtherCUDA Idle DeviceSpan Mostly$",
           r"^host_bound( [\d.]+[mun]?s){7} 1.0ms device idle: ",
           r"^overlapping 1 .*\n \[gpu\] demo::spin 2 40.0ms$",
           r"^ \[gpu\] copy to host, pinned 1 100.0us 2.384MiB at 25.0GB/s$",
           r"^ 2 9.537MiB 1.0ms 10.0GB/s copy to device, pageable$",
           r"^ 640x2 32x4x2 24 1.5KiB demo::spin \(its longest launch; others differ\)$")
    assert run("prof", "report", "--report", "table,tree", "run.json").stdout == text

# The trace has the same details, and the calls themselves.
events = load("trace.json")
assert {"range": "shapes", "grid": [7, 2, 1], "block": [32, 4, 2], "registers": 24,
        "shared_bytes": 1536} in [event.get("args") for event in events]
assert [event["args"] for event in events if event["name"] == "copy to host, pinned"] == [
    {"range": "transfers", "bytes": 2500000, "bandwidth": "25.0GB/s"}]
assert sum(event["name"] == "cuMemcpyHtoDAsync_v2" for event in events) == 3

run("prof", "merge", "-o", "merged.json", "run.json", "run.json")
assert launched("merged.json", "transfers") == transfers(2)
assert rows("merged.json")["host_bound"]["device_span_ns"] == 2 * MS
assert load("merged.json")["gpu"]["kernels"][0]["grid"] == [640, 2, 1]
assert "[gpu]" not in run("prof", "report", "--report", "tree", "--depth", 1, "run.json").stdout
assert "not devicespan" in run("prof", "export", "--format", "csv", "--value", "devicespan",
                               "run.json", status=2).stderr

# Release 0.1 counted kernels and copies but listed none, so a merge with its profile lacks some.
OLD = Path(__file__).parents[3] / "profiles" / "version-1.json"
run("prof", "merge", "-o", "mixed.json", "run.json", OLD)
expect(run("prof", "report", "--report", "tree", "mixed.json").stdout,
       r"\[gpu\] copy to host, pinned 1\+ 100.0us\+ 2.384MiB\+ at 25.0GB/s$",
       r"^ 2\+ 9.537MiB\+ 1.0ms\+ 10.0GB/s copy to device, pageable$")

# A comparison has the mean of each side's runs, and only what that side measured.
slower = load("run.json")
slower["ranges"][0]["device_span_ns"] = 2 * MS
Path("slower.json").write_text(json.dumps(slower))
Path("each.json").write_text(Path("run.json").read_text())
text = run("prof", "diff", "each.json", "--", "run.json", "slower.json").stdout
expect(text, r"^host_bound 1.0ms 1.0ms \+0.0% Device\nhost_bound 1.0ms 1.5ms \+50.0% DeviceSpan$")
assert not re.search("^bystander .* Device$", text, re.M)
expect(run("prof", "diff", OLD, OLD).stdout,
       r"^solve 2.0ms 2.0ms \+0.0% Device\nsolve - - - DeviceSpan$")

# Neither what came before a reset, nor what came before an interval, is in it.
profile("twice")
assert launched("run.json", "transfers") == transfers(2) and "shapes" not in rows("run.json")
assert load("run.json")["gpu"]["kernels"][0]["grid"] == [1, 1, 1]
run("prof", "subtract", "-o", "interval.json", "earlier.json", "run.json")
assert launched("interval.json", "transfers") == transfers(1)
assert not launched("interval.json", "host_bound")
assert [copy["count"] for copy in load("interval.json")["gpu"]["copies"]] == [1, 1, 2]

# An interval cannot tell which of a kernel's shapes were launched in it.
profile("reshaped")
run("prof", "subtract", "-o", "interval.json", "earlier.json", "run.json")
expect(run("prof", "report", "interval.json").stdout,
       r"^ 640x2 .*\(its longest launch, maybe earlier; others differ\)$")

# With no waits, each call's span is that of its own work, which ran after the call had ended.
text, ranges, lasted = profile("pipeline", PROF_SYNC="none", PROF_TRACE="trace.json")
work = traced_work("produce", "consume")
assert ranges["produce"]["device_span_ns"] == 6 * MS
assert ranges["consume"]["device_span_ns"] == 9 * MS
assert ranges["step"]["device_span_ns"] == sum(span(work[i:i + 2]) for i in (0, 2, 4))
assert ranges["pipeline"]["device_span_ns"] == span(work)
assert ranges["step"]["work"]["waiting_ns"] == 0 < ranges["step"]["work"]["idle_ns"]
check_idle(ranges["pipeline"], lasted["pipeline"], 15 * MS)
expect(text, r"^consume .* 9.0ms device busy afterwards$"
       if ranges["consume"]["total_ns"] < 9 * MS else r"^consume .* 9.0ms device idle: ")

# More work and more ranges than are remembered at once.
text, ranges, lasted = profile("many", PROF_SYNC="none")
assert ranges["inner"]["device_span_ns"] == ranges["outer"]["device_span_ns"] == 20 * MS
check_idle(ranges["many"], lasted["many"], 20 * MS, load("run.json")["gpu"].get("late_ns", 0))

# Figures that lack records say so.
text, *_ = profile("overtaken", PROF_SYNC="none")
expect(text, r"^overtaken( \S+){6} ~\S+ 5.0ms", "^Note: Idle may be too long by 5.0ms")
text, *_ = profile("each", SIMULATED_CUPTI="drops")
expect(text, r"^host_bound( \S+){6} ~\S+ 1.0ms\+ -$", r"\[gpu\] demo::spin 1\+ 1.0ms\+$",
       "^Note: Idle is an estimate")
assert "idle is an estimate" in run("prof", "export", "--format", "folded", "--value", "idle",
                                    "run.json").stderr
expect(run("prof", "diff", "each.json", "run.json").stdout,
       r"^host_bound 1.0ms 1.0ms\+ - DeviceSpan\nhost_bound \S+ ~\S+ ~\S+% Idle$")

# Once CUPTI has failed, no call is seen, which must not pass for no time in them.
text, *_ = profile("each", SIMULATED_CUPTI="fails")
expect(text, r"^host_bound \S+ \S+\+ - \S+\+ - \S+\+ ~",
       r"^transfers 1 .* 4.768MiB\+ 4.768MiB\+$",
       "^Note: CUPTI stopped early")
run("prof", "merge", "-o", "merged.json", "each.json", "run.json")
expect(run("prof", "report", "merged.json").stdout, r"^host_bound \S+ \S+\+ - \S+\+ - \S+\+ ~")

# A name that is not mangled is shortened in the same way, so these are spelt out.
NAMES = {
    "_Z5saxpyIfEvPT_": "saxpy<float>",
    "void (anonymous namespace)::scan<(cub::Mode)1, unsigned int>(int (*)(int))":
        "scan<1, unsigned int>",
    "void at::native::vectorized_elementwise_kernel<4, at::native::FillFunctor<float>, "
    "std::array<char*, 1ul> >(int, at::native::FillFunctor<float>, std::array<char*, 1ul>)":
        "vectorized_elementwise_kernel<4, FillFunctor<...>, ...>",
    "void at::native::apply<128, at::native::sqrt_cuda(at::Iterator&)::{lambda()#2}::operator()() "
    "const::{lambda(float)#1}, at::detail::Array<char*, 2> >(int)":
        "apply<128, sqrt_cuda, Array<char*, 2>>",
    "sm90_xmma_gemm_f32f32_tf32f32_f32_nn_n_tilesize128x128x32_warpgroupsize1x1x1": None,
    "(": None,
    "odd<<(,": "odd<<",
}
profile("named", *NAMES)
assert set(launched("run.json", "named")) == {short or name for name, short in NAMES.items()}
