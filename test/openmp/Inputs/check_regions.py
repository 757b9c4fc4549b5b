"""Checks the tree that each case of regions.c gives, in the program ./regions."""

import glob

from runs import load, rows, run
from trees import counts, nodes


def profile(case, output="", **variables):
    result = run("./regions", case, PROF_OUTPUT=f"{case}.json", **variables)
    assert result.stdout == output and "prof: " not in result.stderr, result
    return f"{case}.json"


def check(case, expected, *arguments, **variables):
    path = profile(case, *arguments, **variables)
    assert counts(path) == expected, (case, counts(path))
    return nodes(path)


def under(label, paths):
    return {label: 1, **{f"{label}/{path}": count for path, count in paths.items()}}


FIRST = {"first": 1, "first/work": 4}
for timing in ("exact", "adaptive"):
    check("shared_workers", under("shared_workers", {
        "first": 2, "first/work": 8, "second": 1, "second/work": 4}), PROF_TIMING=timing)
check("loops", under("loops", {"first": 9, "first/work": 36, "nap": 72}))
check("sections", under("sections", {"work": 2}))
check("tasks", under("tasks", {"nap": 16}), "136\n")
check("teams", under("teams", {**FIRST, "work": 2}))
check("two_openers", {**under("two_openers", FIRST), "second": 1, "second/work": 4})
check("many_variables", under("many_variables", {"work": 4}),
      f"{4 * sum(n * n for n in range(10, 50))}\n")
check("switched_on", under("switched_on", {**FIRST, "work": 4}))
check("scheduled", {"first": 2, "first/work": 8}, PROF_SCHEDULE="wait=1,active=2,repeat=1")
check("lasting_markers", {"begins": 1, "begins/lasting": 3, "ends": 1, "ends/work": 1,
                          "ends/lasting": 0, "ends/lasting/work": 3})
assert not run("./regions", "loops", PROF_ENABLE="0").stderr

# gcc's runtime makes new threads for each inner region.
tree = check("nested", under("nested", {"inner": 6, "inner/work": 12}))
assert tree["nested/inner"]["across_threads"]["count"] == 2
assert tree["nested/inner/work"]["across_threads"]["count"] == 4

for case in ("outside", "reset"):
    assert check(case, {"work": 4, **FIRST})["work"]["across_threads"]["count"] == 4

check("forked", under("forked", {"work": 1}))
child, = glob.glob("child*.json")
assert counts(child) == {"work": 1} and "across_threads" not in nodes(child)["work"]

tree = check("exits", under("exits", {"open": 2}))
assert tree["exits/open"]["worker_ns"] > 0

# What the workers count is in the opener's Total, once.
check("markers", under("opener", {"inside": 4}))
opener = rows("markers.json")["opener"]
assert opener["counters"] == {"items": 44} and opener["self_counters"] == {"items": 40}, opener
tree = check("recursion", {"recursive": 1, "recursive/recursive": 2,
                           "recursive/recursive again": 1})  # the opener's own call of itself
assert tree["recursive/recursive"]["across_threads"]["count"] == 2
assert rows("recursion.json")["recursive"]["counters"] == {"items": 4}

# The opener keeps its own time, and a thread that stayed out counts as 0.
tree = check("uneven", under("uneven", {"nap": 3}))
opener, nap, table = tree["uneven"], tree["uneven/nap"], rows("uneven.json")
assert opener["total_ns"] == opener["self_ns"] == table["uneven"]["total_ns"]
assert nap["worker_ns"] == nap["total_ns"] == table["nap"]["total_ns"] >= 59e6
threads = nap["across_threads"]
assert (threads["count"], threads["min_ns"], threads["max_ns"]) == (4, 0, table["nap"]["max_ns"])
assert abs(threads["mean_ns"] - nap["total_ns"] / 4) <= 1
assert "across_threads" not in opener and len(load("uneven.json")["ranges"]) == 2
