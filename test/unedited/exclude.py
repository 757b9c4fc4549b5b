"""PROF_EXCLUDE drops labels of every kind, and says when it drops none."""
# RUN: %in-new-folder %clangxx %plugin %S/Inputs/labels.cpp %link -o by_plugin
# RUN: profrewrite g++ %S/Inputs/labels.cpp %link -o by_launcher && %python %s

import json
import re
from pathlib import Path

import ranges
from runs import run
from unedited import profiled, stacks

every = {"main": 1, "pair<int, char>": 3, "leaf": 6, "tiny": 3, "marker": 3, "run time": 3,
         "scope": 3, "span": 3}
for program in ("./by_plugin", "./by_launcher"):
    result = profiled("", program, PROF_EXCLUDE="pair*, t?ny,[l-n]arker,run time,s[!a-b]*")
    assert stacks(result.path) == {"main": 1, "main;leaf": 6} and not result.warnings
    assert result.counts == {"main": 1, "leaf": 6}
    assert result.rows["main"]["self_ns"] >= 3e6

for patterns, dropped in ((r"pair<int\, char>", ["pair<int, char>"]), ("*a*n", ["main", "span"]),
                          (",,leaf,", ["leaf"]), ("**e*a*f**", ["leaf"])):
    result = profiled("", "./by_plugin", PROF_EXCLUDE=patterns, PROF_TIMING="adaptive")
    assert result.counts == {label: every[label] for label in every if label not in dropped}
    assert not result.warnings

for pattern in ("lea", "leaf?", "[", "\\", "Leaf"):
    result = profiled("", "./by_plugin", PROF_EXCLUDE=f"tiny,{pattern}")
    assert len(result.counts) == 7 and len(result.warnings) == 1
    assert result.warnings[0].startswith(f"{pattern}, in PROF_EXCLUDE, matched nothing")
assert "dropped every label" in run("./by_plugin", PROF_EXCLUDE="*").stderr

# The schedule's label stays.
result = profiled("", "./by_plugin", PROF_EXCLUDE="*", PROF_STEP="tiny",
                  PROF_SCHEDULE="wait=1,active=1,repeat=1")
assert result.counts == {"tiny": 1}

# The line of the note on overhead can be pasted.
profile = profiled("", "./by_plugin").profile
profile["overhead"].update(timed_ps=10**15, run_ns=10**13)
Path("costly.json").write_text(json.dumps(profile))
line = re.search(r"^  (PROF_EXCLUDE=.*)", run("prof", "report", "costly.json").stdout, re.M)[1]
assert ranges.counts(run("sh", "-c", f"{line} ./by_plugin").stderr) == {}, line
