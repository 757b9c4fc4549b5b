"""A trace holds every range, nests, and loads however the program ends."""
# RUN: %in-new-folder %clang %plugin -O1 %S/Inputs/timeline.c -o app %link -pthread && %python %s

import collections
import json
import os
import signal
import subprocess
import time
from pathlib import Path

import ranges
from runs import load, names_in, rows, run, saved_counts


def traced(*arguments, trace="trace.json", **options):
    return run("./app", *arguments, PROF_TRACE=trace, PROF_OUTPUT="run.json", **options)


def slices(events):
    """Each range's name, start and end in ns, and track; one that overlaps has its own."""
    begun = {}
    for event in events:
        now = round(event.get("ts", 0) * 1000)
        if event["ph"] == "X":
            yield event["name"], now, now + round(event["dur"] * 1000), event["tid"]
        elif event["ph"] == "b":
            begun[event["id2"]["local"]] = now
        elif event["ph"] == "e":
            yield event["name"], begun.pop(event["id2"]["local"]), now, event["id2"]["local"]
    assert not begun


def check_against_profile(trace="trace.json", profile="run.json"):
    events, open_until = load(trace), collections.defaultdict(list)
    durations = collections.defaultdict(list)
    for name, start, end, track in sorted(slices(events), key=lambda each: (each[1], -each[2])):
        stack = open_until[track] = [until for until in open_until[track] if until > start]
        assert not stack or end <= stack[-1], f"{name} does not nest"
        stack.append(end)
        durations[name].append(end - start)
    durations.pop("step 0", None)
    assert {name: len(times) for name, times in durations.items()} == saved_counts(profile)
    for name, row in rows(profile).items():
        is_close = abs(sum(durations[name]) - row["sum_ns"]) <= row["count"] + row["sum_ns"] / 500
        assert is_close or row["open_count"], (name, sum(durations[name]), row)
    return events


def track_names(events):
    return set({event["tid"]: event["args"]["name"] for event in events
                if event["name"] == "thread_name"}.values())


assert "prof:" not in traced().stderr
events = check_against_profile()
assert {event["name"] for event in events if event["ph"] == "b"} == {"span", "first", "outlives"}
assert track_names(events) == {"app", 'a "helper"', "Steps"}, track_names(events)
assert names_in(".") == ["app", "run.json", "trace.json"]

traced("memory")
assert [(event["name"], event["args"]["bytes"]) for event in check_against_profile()
        if event["ph"] == "C"] == [("device memory", 4096), ("device memory", 3072)]

traced(200000)
check_against_profile()
traced("crash", status=-signal.SIGSEGV)
assert "ending" in [event["name"] for event in check_against_profile()]
assert traced("pthread_exit").stdout == "last\n"
check_against_profile()
traced("daemon")
check_against_profile()
assert not os.path.getsize("data")

traced("fork", trace="forks.d/trace")
parent, child = names_in("forks.d")
check_against_profile(f"forks.d/{parent}")
assert [each[0] for each in slices(load(f"forks.d/{child}"))] == ["in_child"] and ".p" in child

# The file is whole between writes, and holds what happened until shortly before the kill.
with subprocess.Popen(["./app", "endless"], env={**os.environ, "PROF_TRACE": "killed.json"}) as app:
    deadline = time.monotonic() + 60
    while not (os.path.exists("killed.json") and os.path.getsize("killed.json") > 1000000):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    app.kill()
text = Path("killed.json").read_text()
assert "everything" in [event["name"] for event in json.loads(text.rstrip("]\n ") + "]")]
for cut in range(4096, 200000, 4096):
    json.loads(text[:cut].rstrip("]\n ") + "]")

result = traced("full")
assert result.stderr.count("prof: cannot write the trace") == 1 and "too large" in result.stderr
assert len(load("trace.json")) > 1000 and ranges.counts(result.stderr)["tiny"] == 20000
for place, cause in [("app/trace.json", "Not a directory"), ("/dev/null", "regular file"),
                     ("x" * 5000, "too long"), ("run.json", "the same file"),
                     ("1", "PROF_TRACE=1 is not valid")]:
    result = traced(trace=place)
    assert result.stderr.count("prof:") == 1 and cause in result.stderr, result
    assert ranges.counts(result.stderr)["everything"] == 1

result = traced(10000000)
assert result.stderr.count("reached its cap of 500 MB") == 1
assert ranges.counts(result.stderr)["tiny"] == 10000000
assert 490e6 < os.path.getsize("trace.json") <= 500e6
with open("trace.json", "rb") as file:
    file.seek(-4, os.SEEK_END)
    assert file.read() == b"}\n]\n"
os.remove("trace.json")
