"""Real readers accept each format, and odd labels stay text, under a decimal-comma locale."""
# REQUIRES: flamegraph
# RUN: rm -rf %t && mkdir %t && cd %t
# RUN: %clang %plugin %S/Inputs/odd_labels.c %source/test/cases/locale_comma.c -o app %link
# RUN: env PROF_OUTPUT=run.json,run.csv ./app 2> table.txt | grep -F 'sum=562,50'
# RUN: prof report run.json | diff - table.txt
# RUN: %python %s

import csv
import json
import subprocess
from pathlib import Path
from xml.etree import ElementTree

LABELS = ['say "hi", twice', "two\nlines", "bad \\xff byte", "a;b",
          "</script><img src=x onerror=fail()>", "=1+1", "item 7", "back\\slash"]


def export(*arguments):
    return subprocess.check_output(["prof", "export", *arguments, "run.json"])


ranges = {row["label"]: row for row in json.loads(Path("run.json").read_bytes().decode())["ranges"]}
assert list(ranges) == ["outer", *LABELS, "ratio"], list(ranges)

assert export("--format", "csv") == Path("run_timing.csv").read_bytes()
assert not Path("run_memory.csv").exists()
with open("run_timing.csv", newline="", encoding="utf-8") as file:
    reader = csv.DictReader(file, strict=True)
    rows = list(reader)
assert ",".join(reader.fieldnames) == "name,count,total,mean,median,min,max,p95,last,std"
assert [row["name"] for row in rows] == [name.replace("=1", "'=1") for name in sorted(ranges)]
for row in rows:
    saved = ranges[row.pop("name").lstrip("'")]
    assert int(row.pop("count")) == saved["count"]
    assert all(round(float(text) * 1e9) == saved[f"{key}_ns"] for key, text in row.items()), row

# Estimates are marked in a last column, which only their profiles have.
adaptive = json.loads(Path("run.json").read_bytes().decode())
adaptive["ranges"][-1]["untimed_count"] = 1
marked = subprocess.check_output(["prof", "export", "--format", "csv", "-"],
                                 input=json.dumps(adaptive).encode())
assert marked.split(b"\r\n")[:-1] == [
    line + (b",estimated" if line.startswith(b"name,") else b",1" if b"ratio," in line else b",0")
    for line in export("--format", "csv").split(b"\r\n")[:-1]]

tree = json.loads(export("--format", "tree"))
outer, ratio = tree["children"]
assert [child["name"] for child in outer["children"]] == LABELS
assert tree["value"] == outer["value"] + ratio["value"]
assert abs(outer["value"] - ranges["outer"]["total_ns"]) <= len(LABELS)
assert json.loads(export("--format", "tree", "--value", "count"))["value"] == 1501 + len(LABELS)
assert export("--format", "folded", "--value", "p95", "--filter", "=*").split() == [
    b"outer;=1+1", str(ranges["=1+1"]["p95_ns"]).encode()]
assert b"twice" not in export("--format", "html", "--filter", "=*").split(b'"ranges"', 1)[1][:9000]

drawn = subprocess.run(["perl", "/usr/share/perl5/Devel/NYTProf/flamegraph.pl", "--minwidth", "0"],
                       input=export("--format", "folded"), capture_output=True, check=True)
assert not drawn.stderr, drawn.stderr
titles = [title.text for title in ElementTree.fromstring(drawn.stdout).iterfind(".//{*}title")]
assert len(titles) == len(ranges) + 1, titles
# flamegraph.pl itself turns angle brackets into round ones.
for label in ("a\\x3bb", "item\\x207", "two\\nlines", LABELS[0],
              "(/script)(img src=x onerror=fail())"):
    assert any(title.startswith(f"{label} (") for title in titles), (label, titles)
