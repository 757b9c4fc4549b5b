"""Counts the instructions of ./scaling's mixed jobs at two sizes."""

import re

from runs import run


def instructions(job, size):
    printed = run("valgrind", "--tool=callgrind", "--callgrind-out-file=/dev/null", "./scaling",
                  job, size, PROF_REPORT="table,tree", PROF_OUTPUT="run.json").stderr
    assert "prof:" not in printed, printed
    return int(re.search(r"Collected : (\d+)", printed)[1])


fixed = instructions("labels", 1)
ratios = {job: (instructions(job, 4000) - fixed) / (instructions(job, 400) - fixed)
          for job in run("./scaling").stdout.split() if "+" in job}
print(ratios)
assert ratios and max(ratios.values()) < 12
