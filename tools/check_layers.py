"""Checks the includes of runtime/. Use it through tools/dev lint.

usage: check_layers.py RUNTIME_FOLDER

A folder may include only itself and the layers before it. No modules, and no folders of features,
may include each other in a circle. A module is a .c file with the header of the same name.
"""

import graphlib
import re
import sys
from collections import defaultdict
from pathlib import Path, PurePath
from typing import Dict, Iterator, Set

LAYERS = ["base", "profile", "report", "config", "record", "support", "snapshot", "features",
          "process", "api", "metrics", "modules"]


def circles(graph: Dict[PurePath, Set[PurePath]]) -> Iterator[str]:
    try:
        graphlib.TopologicalSorter({key: uses - {key} for key, uses in graph.items()}).prepare()
    except graphlib.CycleError as error:
        yield "these include each other in a circle: " + ", ".join(map(str, error.args[1]))


def faults(root: Path) -> Iterator[str]:
    modules: Dict[PurePath, Set[PurePath]] = defaultdict(set)
    folders: Dict[PurePath, Set[PurePath]] = defaultdict(set)
    for path in sorted(path for path in root.rglob("*") if path.suffix in (".c", ".h", ".cpp")):
        source = path.relative_to(root)
        if source.parts[0] not in LAYERS:
            yield f"{source} is in no layer; add its folder to LAYERS"
            continue
        for name in re.findall(r'^#include "(.+\.h)"', path.read_text(), re.MULTILINE):
            header = source.parent / name if (path.parent / name).exists() else PurePath(name)
            if header.parts[0] in LAYERS[LAYERS.index(source.parts[0]) + 1:]:
                yield f"{source} includes {header}, which is in a later layer"
            modules[source.with_suffix("")].add(header.with_suffix(""))
            folders[source.parent].add(header.parent)
    yield from circles(modules)
    yield from circles(folders)


if __name__ == "__main__":
    sys.exit("\n".join(faults(Path(sys.argv[1]))) or None)
