"""A profile that was saved before P95 and P99 interpolated is shown as if they had."""
# RUN: rm -rf %t && mkdir %t && cd %t && %python %s

import json
from pathlib import Path

from made_up import report, section


def percentiles(**keys):
    row = {"label": "request", "count": 2, "total_ns": 1200, "mean_ns": 600, "min_ns": 100,
           "max_ns": 1100, "median_ns": 600, "p95_ns": 100, "p99_ns": 100, **keys}
    Path("old.json").write_text(json.dumps({"format": "prof", "version": 1, "ranges": [row]}))
    rows = section(report("--report", "stats", "--unit", "ns", "old.json"), "Statistics")
    return rows[0].split()[7:10]


assert percentiles(histogram=[[100, 1], [1100, 1]]) == ["600ns", "1050ns", "1090ns"]
assert percentiles() == ["600ns"] * 3
