"""--filter and --depth change no figure, and every format says that it was cut."""
# RUN: rm -rf %t && mkdir %t && cd %t && %python %s %source/test/profiles/version-1-sampled.json

import json
import re
import sys

from made_up import make_up, report, section, tree_rows
from runs import run

MS = 10**6
make_up("run.json", {
    "main": 5 * MS,
    "main;reply": {"count": 20000, "self_ns": 200 * MS},
    "main;reply;unlock": {"count": 20000, "self_ns": MS // 2},
    "main;reply;secret": {"count": 900000, "self_ns": 30 * MS},
    "main;parse": 50 * MS,
    "main;parse;secret": 10 * MS,
    "other": 40 * MS,
}, overhead={"timed_ps": 50000, "inside_ps": 20000, "run_ns": 335 * MS})
whole = tree_rows("--no-fold", "run.json")
cost = re.search(r"profiling itself took about .*? of the run", report("run.json"))[0]


def export(form, *options, file="run.json"):
    return run("prof", "export", "--format", form, *options, file)


def on_page(*options, file="run.json"):
    page = export("html", *options, file=file).stdout
    return json.JSONDecoder().raw_decode(page, page.index('{"format": "prof"'))[0], page


def figures_by_path(profile):
    paths = []
    for node in profile["tree"]:
        above = "" if node["parent"] is None else paths[node["parent"]] + ";"
        paths.append(above + profile["ranges"][node["range"]]["label"])
    return {path: (node["count"], node["self_ns"], node["total_ns"],
                   profile["ranges"][node["range"]]["count"])
            for path, node in zip(paths, profile["tree"]) if not path.endswith("(not shown)")}


for options, labels, words in [
    (["--filter", "unlock"], "main reply unlock", "cut to what matches unlock"),
    (["--depth", "2"], "main reply parse other", "cut to 2 levels of the tree"),
    (["--filter", "reply", "--filter", "oth*", "--depth", "2"], "main reply other",
     "cut to what matches reply or oth*, within 2 levels"),
]:
    assert tree_rows(*options, "run.json") == [
        row for row in whole if row.split()[0] in labels.split()], options
    assert words in report(*options, "run.json") and cost in report(*options, "run.json")
    assert report("--group-by", "file", *options, "run.json").count(words) == 1
    assert words in export("folded", *options).stderr and words in export("csv", *options).stderr
    assert words in json.loads(export("tree", *options).stdout)["note"]
    profile, page = on_page(*options)
    assert words in page
    shown = figures_by_path(profile)
    assert [path.split(";")[-1] for path in shown] == labels.split(), shown
    assert shown.items() <= figures_by_path(on_page()[0]).items() and "secret" not in page
assert "cut to" not in report("run.json") and not export("folded").stderr

# A stack that is cut short keeps its value, and one that meets no match has none.
assert export("folded", "--depth", "1", "--value", "count").stdout == "main 940003\nother 1\n"
assert export("folded", "--filter", "parse").stdout == (
    f"main;parse {50 * MS}\nmain;parse;secret {10 * MS}\n")

# A sampled profile counts levels in its one tree, where solve is third and phase is fifth.
for depth, labels in (("2", ["nap"]), ("3", ["solve", "nap"]), ("5", ["solve", "phase", "nap"])):
    table = section(report("--depth", depth, sys.argv[1]), "Ranges")
    assert [row.split()[0] for row in table] == labels, (depth, table)
for options in (["--filter", "helper"], ["--depth", "3"]):
    rows = tree_rows(*options, sys.argv[1])
    assert set(rows) < set(tree_rows(sys.argv[1])), rows
    profile = on_page(*options, file=sys.argv[1])[0]
    assert sum(frame["self_ns"] for frame in profile["frames"]) == profile["sampling"]["sampled_ns"]
    assert "inlined" not in [function["name"] for function in profile["functions"]]
