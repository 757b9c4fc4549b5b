"""Makes up profiles from call paths, and reads the reports of them."""

import json
import re
from pathlib import Path

from runs import run


def make_up(name, paths, **more):
    """Saves a profile. `paths` maps "main;solve" to its Self in ns, or to keys of its node."""
    ranges, tree, index_of = {}, [], {}
    for path, keys in paths.items():
        keys = {"count": 1, **(keys if isinstance(keys, dict) else {"self_ns": keys})}
        parent, _, label = path.rpartition(";")
        row = ranges.setdefault(label, {"label": label, "count": 0, "self_ns": 0, "total_ns": 0})
        row["count"] += keys["count"]
        row["self_ns"] += keys["self_ns"]
        for each in set(path.split(";")):
            ranges[each]["total_ns"] += keys["self_ns"]
        index_of[path] = len(tree)
        tree.append({"range": list(ranges).index(label), "parent": index_of.get(parent), **keys})
    for row in ranges.values():
        row.update(dict.fromkeys(("mean_ns", "min_ns", "max_ns"), row["total_ns"] // row["count"]))
    Path(name).write_text(json.dumps({"format": "prof", "version": 1, "tree": tree,
                                      "ranges": list(ranges.values()), **more}))
    return name


def report(*arguments):
    return run("prof", "report", *arguments).stdout


def section(text, title):
    """The rows under a title, without their headings."""
    return text.split(f"\n{title}:\n")[1].split("\n\n")[0].splitlines()[1:]


def tree_rows(*arguments):
    """Each row of the tree with its indent, and with single spaces after that."""
    return [re.sub(r"(?<=\S) +", " ", row)
            for row in section(report("--report", "tree", *arguments), "Call tree")]
