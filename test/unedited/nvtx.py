"""prof run --nvtx on a program that nvcc built, and beside marks of our own."""
# REQUIRES: cuda
# RUN: %in-new-folder %nvcc -w -std=c++17 -x cu %S/Inputs/nvtx_ranges.cpp -o plain
# RUN: %clangxx -std=c++17 %plugin %nvtx %S/Inputs/nvtx_ranges.cpp -o marked
# RUN: %clang -shared -fPIC %nvtx %S/Inputs/counting_tool.c -o counting.so && %python %s

import os

from runs import load, run
from unedited import profiled, stacks

expected = {"step": 3, "größe": 3, "scoped": 3, "solver:sweep": 3, "io:load": 4, "request": 1,
            "serve": 1}
result = profiled("--nvtx", "./plain", PROF_TRACE="trace.json")
assert result.counts == expected and not result.warnings
counted = run("./plain", NVTX_INJECTION64_PATH=os.path.abspath("counting.so")).stdout.split()
assert len(counted) == sum(expected.values())
name = "a worker with a long name"
assert name in [thread["name"] for thread in result.profile["threads"]]
assert name in [event["args"]["name"] for event in load("trace.json")
                if event["name"] == "thread_name"]
assert sum(event["name"] == "step" for event in load("trace.json")) == 3

# Our own ranges nest with them, and do not come back through NVTX.
result = profiled("--nvtx", "./marked", PROF_NVTX="1")
assert result.counts == {**expected, "marked": 3}
assert stacks(result.path)["step;marked;größe;scoped"] == 3

result = profiled("--nvtx", "./marked", PROF_EXCLUDE="gr*,solver:*")
assert stacks(result.path)["step;marked;scoped"] == stacks(result.path)["step;io:load"] == 3

result = profiled("--nvtx", "./plain", "disorderly")
assert result.stdout == "-1 0 1 1\n"
assert result.counts == {"(unnamed)": 4, "left by its thread": 1, "never popped": 1}
assert len(result.warnings) == 2 and "has no push" in result.warnings[0]
assert "has no name" in result.warnings[1]

result = profiled("--nvtx", "./plain", "depth", PROF_REPORT="none", PROF_EXCLUDE="deep")
assert sum("pushed on one thread" in warning for warning in result.warnings) == 1
assert not any("has no push" in warning for warning in result.warnings)

# Saving so many rows would take most of this test's time.
stderr = run("prof", "run", "--nvtx", "--", "env", "-u", "PROF_OUTPUT", "PROF_REPORT=table",
             "PROF_SORT=count", "PROF_LIMIT=1", "./plain", "names").stderr
assert stderr.count("labels made at run time") == 1 and " 50000 " in stderr, stderr

stderr = run("prof", "run", "--nvtx", "--", "./plain", NVTX_INJECTION64_PATH="/opt/libother.so",
             status=2).stderr
assert "already attaches the tool /opt/libother.so" in stderr
result = profiled("--nvtx", "sh", "-c", "./plain nothing; ./plain nothing")
assert len(result.warnings) == 1 and "--nvtx found no range" in result.warnings[0]
