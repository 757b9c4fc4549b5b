"""Which ranks record, and what their files are called."""
# RUN: %in-new-folder %clang %plugin %S/Inputs/steps.c -o app %link -pthread && %python %s

import shutil

from runs import load, names_in, run


def as_rank(output="out/run.json", **variables):
    shutil.rmtree("out", ignore_errors=True)
    return run("./app", "call", 1, PROF_OUTPUT=output, **variables).stderr


assert "Ranges (rank 2):" in as_rank(PROF_RANKS="ALL", PMI_RANK="2")
assert load("out/run.r2.json")["rank"] == 2

assert "Note: rank 0 alone recorded" in as_rank(PMI_RANK="0") and names_in("out") == ["run.json"]
assert "rank 0 alone" in run("prof", "report", "out/run.json").stdout
assert "rank" not in as_rank() + as_rank(SLURM_PROCID="0", SLURM_NTASKS="1")
assert not as_rank(PMI_RANK="1", PROF_TRACE="out/trace.json", PROF_ENABLE="1", PROF_FLUSH="1")
assert not names_in("out")

for rank in range(9):
    as_rank(PROF_RANKS="0, 4-7", PMI_RANK=str(rank))
    assert names_in("out") == ([f"run.r{rank}.json"] if rank in (0, 4, 5, 6, 7) else []), rank
as_rank("out/%r.json", PROF_RANKS="all", PMI_RANK="3", PROF_SCHEDULE="active=1")
assert names_in("out") == ["3.s1.json"]

for value in ("some", "3-1", "1-", "-1", ","):
    assert f"PROF_RANKS={value} is not valid" in as_rank(PROF_RANKS=value) and names_in("out")
assert "no launcher" in as_rank(PROF_RANKS="3")
assert "none of this job's ranks, 0 to 3" in as_rank(PROF_RANKS="4-7", PMI_RANK="0", PMI_SIZE="4")
