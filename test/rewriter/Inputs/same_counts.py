"""Builds a program with functions=* through gcc and through the plugin, and compares the two.

usage: same_counts.py FOLDER PLUGIN_FLAG ARGUMENT... [-- PROGRAM_ARGUMENT...]

A row may be missing from gcc's table only if the launcher warned of it by name.
"""

import re
import sys
from pathlib import Path

import ranges
from oracle import output_of


def main(folder, plugin, *words):
    split = words.index("--") if "--" in words else len(words)
    flags, arguments = words[:split], words[split + 1:]
    gcc, clang = ("g++", "clang++") if any(".cpp" in flag for flag in flags) else ("gcc", "clang")
    Path(folder).mkdir(parents=True, exist_ok=True)
    warnings = output_of("profrewrite", "--functions=*", gcc, *flags, "-o", f"{folder}/gcc").stderr
    output_of(clang, plugin, "-fplugin-arg-profrewrite-functions=*", *flags,
              "-o", f"{folder}/clang")
    rewritten, reference = (output_of(f"{folder}/{name}", *arguments) for name in ("gcc", "clang"))
    assert rewritten.stdout == reference.stdout

    actual, expected = ranges.counts(rewritten.stderr), ranges.counts(reference.stderr)
    gaps = set(re.findall("'(.*)' is not profiled", warnings)) & expected.keys()
    differences = ranges.differences(
        actual, {label: count for label, count in expected.items() if label not in gaps})
    assert not differences, "\n".join([*differences, warnings])
    print(f"{sum(actual.values())} calls to {len(actual)} functions agree, with {len(gaps)} gaps "
          f"and {warnings.count('warning: profrewrite')} warnings")


if __name__ == "__main__":
    main(*sys.argv[1:])
