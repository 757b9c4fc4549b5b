"""Runs the commands of docs/without-editing.md, each block on a program of its kind."""
# REQUIRES: cuda, kokkos, mpi
# RUN: %in-new-folder %clangxx -std=c++17 %nvtx %S/Inputs/nvtx_ranges.cpp -o cuda_app
# RUN: g++ -w %S/Inputs/kokkos.cpp %kokkos -o kokkos_app
# RUN: ln -s %source/examples && ln -s %build build && %python %s %source/docs/without-editing.md

import json
import os
import re
import sys
from pathlib import Path

from runs import load, rows, run

del os.environ["OMPI_CC"]
blocks = re.findall(r"^```sh\n(.*?)^```", Path(sys.argv[1]).read_text(), re.MULTILINE | re.DOTALL)
shown = ["solver:sweep", "Kokkos::deep_copy", "Time in MPI", "Time in MPI", "Mallocs", "sieve"]
assert len(blocks) == len(shown)
for block, text in zip(blocks, shown):
    run("rm", "-rf", "profiles", "heat")
    stderr = run("sh", "-ec", block).stderr
    print(stderr)
    assert text in stderr and not re.search("^prof: .*matched nothing|warning:", stderr, re.M)
    assert ("cross_out" not in stderr) or "PROF_EXCLUDE" not in block
    if "mpirun" not in block:
        continue
    calls = rows("profiles/run-001.json")
    assert calls["MPI_Sendrecv"]["count"] == 160 and calls["MPI_Init"]["count"] == 4
    profile = load("profiles/run-001.json")
    assert len(profile["rank_run_ns"]) == 4 and all(profile["rank_run_ns"])

# A stall can make any rank the one that others wait for, so the table is checked on set times.
profile["rank_run_ns"] = [10**9] * 4
for row in profile["ranges"]:
    for rank, times in enumerate(row["by_rank"]):
        times["self"] = {"MPI_Sendrecv": [600, 700, 50, 650][rank], "MPI_Init": 200}.get(
            row["label"], 0) * 10**6
Path("set.json").write_text(json.dumps(profile))
report = run("prof", "report", "set.json").stdout
assert re.search(r"Rank +MPI +Rest +MPI%\n +2 +50.0ms +750.0ms +6.3%\n +0 +600.0ms", report)
assert "Rank 2 spent the least time in MPI" in report
