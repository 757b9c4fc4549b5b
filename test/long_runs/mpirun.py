"""Under a real mpirun, merged counts are exact, the slow rank is named, and tables stay whole."""
# REQUIRES: mpi
# RUN: %in-new-folder mpicc -O2 %plugin %source/examples/mpi_heat.c -o heat
# RUN: %clang %plugin %S/Inputs/steps.c -o steps %link -pthread && %python %s

import re

import ranges
from runs import load, names_in, rows, run, saved_counts

result = run("prof", "run", "--", "mpirun", "-n", 4, "./heat", PROF_TRACE="trace.json")
print(result.stderr)
assert "degrees" in result.stdout and "missing" not in result.stderr
assert ranges.counts(result.stderr) == {"diffuse": 80, "exchange": 80}
files = [f"profiles/run-001.parts/{name}" for name in names_in("profiles/run-001.parts")]
parts = {load(file)["rank"]: rows(file)["diffuse"] for file in files}
merged = rows("profiles/run-001.json")["diffuse"]
assert len(files) == 4 and merged["total_ns"] == sum(part["total_ns"] for part in parts.values())

# Rank 2 has 20 times the work. A stall can give any rank the largest total, but it cannot lengthen
# every one of that rank's calls.
assert max(parts, key=lambda rank: parts[rank]["min_ns"]) == 2
slowest = max(parts, key=lambda rank: parts[rank]["total_ns"])
assert re.search(rf"^diffuse +4 .*% +{slowest}$", result.stderr, re.MULTILINE)

# On one clock, no rank finishes an exchange before its neighbour has begun it.
exchanges = [[event for event in load("trace.json") if event["name"] == "exchange"
              and event["pid"] == rank + 1] for rank in range(4)]
for waiting, slow in zip(exchanges[1], exchanges[2]):
    assert waiting["ts"] + waiting["dur"] >= slow["ts"] - 100
assert len(exchanges[1]) == 20

result = run("mpirun", "-n", 4, "./heat", PROF_OUTPUT="alone/run.json")
assert ranges.counts(result.stderr)["diffuse"] == 20 and "rank 0 alone" in result.stderr
assert names_in("alone") == ["run.json"]

# The variables of other launchers are stale here.
result = run("mpirun", "-n", 4, "./steps", "call", 20000, PROF_RANKS="all",
             PROF_OUTPUT="all/run.json", PMI_RANK="0", PMI_SIZE="2", RANK="1", WORLD_SIZE="2")
tables = re.split(r"\nRanges \(rank \d\):\n", result.stderr)[1:]
assert [len(ranges.parse_table(table.splitlines())) for table in tables] == [20000] * 4
assert names_in("all") == [f"run.r{rank}.json" for rank in range(4)]

run("prof", "run", "-o", "cycles", "--", "mpirun", "-n", 2, "./steps", "call", 4,
    PROF_SCHEDULE="wait=1")
assert saved_counts("cycles/run-001.s2.json") == {"1": 2}
assert saved_counts("cycles/run-001.s4.json") == {"3": 2}

result = run("prof", "run", "--", "mpirun", "-n", 1, "./steps", "call", 1, ":", "-n", 2, "true",
             PROF_TRACE="trace.json")
assert "missing 2 of 3 ranks: 1-2" in result.stderr
assert [event["name"] for event in load("trace.json")].count("process_name") == 1
