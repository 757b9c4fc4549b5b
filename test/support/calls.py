"""Prints the counts of calls in saved profiles, a line for each function that was called.

usage: calls.py PROFILE...
"""

import collections
import json
import sys
from pathlib import Path


def counts(path):
    result = collections.Counter()
    for function in json.loads(Path(path).read_text(encoding="utf-8"))["functions"]:
        result[function["name"]] += function["calls"] or 0
    return +result


if __name__ == "__main__":
    for profile in sys.argv[1:]:
        for name, calls in sorted(counts(profile).items()):
            print(f"{name}: {calls}")
