"""The tree folds small branches, but not what was asked for, nor work that waiting dwarfs."""
# RUN: rm -rf %t && mkdir %t && cd %t && %python %s

from made_up import make_up, report, tree_rows

MS, SECOND = 10**6, 10**9
REQUEST = {"": 1000, ";parse": MS // 50, ";execute": MS // 2, ";reply": MS // 50}


def shown(paths, *options):
    return {row.split()[0] for row in tree_rows(*options, make_up("run.json", paths))}


def under(path, branch):
    return {path + rest: figures for rest, figures in branch.items()}


# The waiting may be on other threads, in the caller, or in a sibling.
for paths in ({"idle": 800 * SECOND, **under("request", REQUEST)},
              {"main": 100 * SECOND, **under("main;request", REQUEST)},
              {"main": 0, "main;poll": 100 * SECOND, **under("main;request", REQUEST)}):
    assert {"parse", "execute", "reply"} <= shown(paths), paths

# One thread's work is judged against that thread.
steps = {f"main;step{number}": (10 + number) * MS for number in range(30)}
assert len(shown({"idle": 800 * SECOND, "main": 0, **steps})) == 32

# Work in many small parts shows its largest ones.
parts = {"main": 0, **{f"main;part{number}": 10000 + number for number in range(300)}}
assert shown(parts) == {"main", "290", *(f"part{number}" for number in range(290, 300))}
assert "small branches are folded" in report("--report", "tree", "run.json")
assert len(shown(parts, "--no-fold")) == 301
assert "folded" not in report("--report", "tree", "--no-fold", "run.json")

noise = {"main": SECOND, "main;lock": SECOND, **{f"main;tiny{number}": 50 for number in range(9)}}
rare = {**noise, "main;admin": 50, "main;admin;rare": 50, "main;admin;rare;lock": 50}
assert shown(rare) == {"main", "lock", "10"}
assert shown(rare, "--filter", "lock") == {"main", "lock", "admin", "rare"}
assert len(shown(rare, "--filter", "tiny*")) == 10

busy = {**noise, "main;launch": {"self_ns": 50, "work": {"device_ns": SECOND}},
        "main;often": {"self_ns": 50, "count": 1000}}
assert shown(busy) == {"main", "lock", "launch", "10"}
assert shown(busy, "--sort", "count") == {"main", "lock", "launch", "often", "9"}
