"""Reads the reports that a profiled program prints."""

import re
from collections import namedtuple

Row = namedtuple("Row", "count total mean min max is_estimate")

DURATION = r"(?:~?\d+(?:\.\d+)?(?:ns|us|ms|s)|-)"
ROW = re.compile(rf"(.*?) +(\d+)((?: +{DURATION}){{4}})")
MILLISECONDS = {"ns": 1e-6, "us": 1e-3, "ms": 1, "s": 1e3}


def milliseconds(text):
    if text == "-":
        return None
    number, unit = re.fullmatch(r"~?([\d.]+)(\w+)", text).groups()
    return float(number) * MILLISECONDS[unit]


def parse_table(lines):
    assert lines[0].split() == ["Label", "Count", "Total", "Mean", "Min", "Max"], lines[0]
    rows = {}
    for line in lines[1:]:
        match = ROW.fullmatch(line)
        if not match:
            assert not line, f"not a row: {line!r}"
            break
        label, count, times = match.groups()
        assert label not in rows, f"two rows for {label}"
        rows[label] = Row(int(count), *map(milliseconds, times.split()), "~" in times)
    return rows


def table(stderr):
    """The rows of the one table that is not a forked child's; times are in milliseconds."""
    parts = stderr.split("\nRanges:\n")
    assert len(parts) <= 2, "more than one table"
    return parse_table(parts[1].splitlines()) if len(parts) == 2 else {}


def tables_of_children(stderr):
    parts = re.split(r"\nRanges \(pid \d+\):\n", stderr)
    return [parse_table(part.splitlines()) for part in parts[1:]]


def counts(stderr):
    return {label: row.count for label, row in table(stderr).items()}


def differences(actual, expected):
    return [f"{label}: {actual.get(label)}, expected {expected.get(label)}"
            for label in sorted(actual.keys() | expected.keys())
            if actual.get(label) != expected.get(label)]
