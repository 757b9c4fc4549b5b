"""Processes that run together never write one file, but a rerun replaces the last run's."""
# RUN: %in-new-folder %clang %S/Inputs/waits.c -o app %link && \
# RUN:   %clang %S/Inputs/saves_over.c -o saves_over %link && %python %s

import glob
import json
import os
import shutil
from pathlib import Path
from subprocess import PIPE, Popen

from runs import load, names_in, run, saved_counts


def together(labels, *before, variables=lambda number: {}, **shared):
    """All the processes have started before any ends, as MPI_Init sees to."""
    processes = [Popen([*before, "./app", label], stdin=PIPE, stdout=PIPE, stderr=PIPE, text=True,
                       env={**os.environ, "PROF_REPORT": "none", **shared, **variables(number)})
                 for number, label in enumerate(labels)]
    assert all(process.stdout.readline() == "started\n" for process in processes)
    for process in processes:
        process.stdin.close()
    errors = "".join(process.stderr.read() for process in processes)
    assert not any(process.wait() for process in processes), errors
    return errors


def labels_in(pattern):
    return "".join(sorted(label for path in glob.glob(pattern) for label in saved_counts(path)))


def traced_in(pattern):
    return "".join(sorted(event["name"] for path in glob.glob(pattern) for event in load(path)
                          if event["ph"] == "X"))


def start_afresh():
    for folder in ("out", "saved", "metrics"):
        shutil.rmtree(folder, ignore_errors=True)


files = {"PROF_OUTPUT": "out/run.json,out/run.txt", "PROF_TRACE": "out/trace.json"}
# A launcher that is not known, alone and then with another's stale rank.
for more in ({}, {"PROF_FLUSH": "0.01"}, {"PMI_RANK": "0", "PMI_SIZE": "1"}):
    start_afresh()
    for labels in ("abcd", "efgh"):
        errors = together(labels, **files, **more)
        assert labels_in("out/run*.json") == labels_in("saved/*") == labels, (more, errors)
        assert traced_in("out/trace*.json") == labels, (more, errors)
        assert len(glob.glob("out/run*.txt")) == 4 and "out/run.dup3.json. Put %h" in errors
    assert "another process" not in together("z", **files, **more)
    assert labels_in("out/run.json") == labels_in("saved/now.json") == "z"
    assert traced_in("out/trace.json") == "z"

run("prof", "merge", "-o", "sum.json", *glob.glob("out/run*.json"))
assert len(saved_counts("sum.json")) == 4

# On two hosts, processes that took the same stale rank may have the same pid too.
twin = load("out/run.json")
Path("twin.json").write_text(json.dumps({**twin, "run_id": twin["run_id"] + 1}))
assert "two processes" in run("prof", "merge", "-o", "sum.json", "out/run.json", "twin.json").stderr

# A file that a wrong clock dated is still the last run's.
os.utime("out/run.json", (4e9, 4e9))
together("y", **files)
assert labels_in("out/run.json") == "y"

# A file that the program wrote itself is its to replace.
assert "another" not in run("./saves_over", "own.json").stderr
assert glob.glob("own*") == ["own.json"] and "run_id" in load("own.json")

# The launcher may start prof run itself for each rank.
start_afresh()
errors = together("abc", "prof", "run", "--", **files)
assert labels_in("out/run*.json") == traced_in("out/trace*.json") == "abc", errors
assert "Saved out/run.dup2.json" in errors and "Saved out/trace.dup2.json" in errors

# Ranks that are known need no warning. All of them write metrics, and a stream keeps its name.
start_afresh()
errors = together("ab", variables=lambda rank: {"PMI_RANK": str(rank), "PMI_SIZE": "2"}, **files)
assert names_in("out") == ["run.json", "run.txt", "trace.json"] and "another" not in errors
assert [load(f"metrics/all.r{rank}.jsonl")["metrics"]["label"] for rank in (0, 1)] == ["a", "b"]
assert errors.count('"metrics"') == 2
together("a", PMI_RANK="0", PMI_SIZE="1")
assert names_in("metrics") == ["all.jsonl", "all.r0.jsonl", "all.r1.jsonl"]
