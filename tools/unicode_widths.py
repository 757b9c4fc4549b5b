#!/usr/bin/env python3
"""Prints runtime/base/unicode_widths.inc from the Unicode data that Python ships."""

import itertools
import unicodedata
from typing import Iterator

FIRST_COMBINING_MARK = 0x300
HANGUL_VOWELS_AND_FINALS = range(0x1160, 0x1200)
IDEOGRAPHIC_PLANES = range(0x20000, 0x40000)
RUNS_PER_LINE = 4


def width(code_point: int) -> int:
    character = chr(code_point)
    category = unicodedata.category(character)
    if category in ("Mn", "Me", "Cf") or code_point in HANGUL_VOWELS_AND_FINALS:
        return 0
    if category == "Cn":
        return 2 if code_point in IDEOGRAPHIC_PLANES else 1
    return 2 if unicodedata.east_asian_width(character) in ("W", "F") else 1


def runs() -> Iterator[str]:
    for columns, group in itertools.groupby(range(FIRST_COMBINING_MARK, 0x110000), width):
        code_points = list(group)
        if columns != 1:
            yield f"{{{code_points[0]:#x}, {code_points[-1]:#x}, {columns}}},"


def main() -> None:
    print(f"/* Made by tools/unicode_widths.py from Unicode {unicodedata.unidata_version}. */")
    rows = list(runs())
    for start in range(0, len(rows), RUNS_PER_LINE):
        print(*rows[start:start + RUNS_PER_LINE])


if __name__ == "__main__":
    main()
