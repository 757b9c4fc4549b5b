"""Reads the call tree of a saved profile, by paths such as main/phase/work."""

from runs import load


def nodes(path):
    profile, names = load(path), []
    for node in profile["tree"]:
        label = profile["ranges"][node["range"]]["label"]
        name = label if node["parent"] is None else f"{names[node['parent']]}/{label}"
        names.append(f"{name} again" if name in names else name)
    return dict(zip(names, profile["tree"]))


def counts(path):
    return {name: node["count"] for name, node in nodes(path).items()}
