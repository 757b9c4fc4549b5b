"""Bad input to prof gets exit status 2, and one line with the file and the cause."""
# RUN: %python %s %source/test/profiles/version-1.json %t.json

import json
import subprocess
import sys
from pathlib import Path

sample, bad = Path(sys.argv[1]), Path(sys.argv[2])


def changed(*keys, to):
    profile = place = json.loads(sample.read_text())
    for key in keys[:-1]:
        place = place[key]
    place[keys[-1]] = to
    return json.dumps(profile).encode()


def expect_refusal(arguments, *words):
    result = subprocess.run(["prof", *map(str, arguments)], capture_output=True, text=True)
    assert result.returncode == 2 and not result.stdout, result
    assert result.stderr.count("\n") == 1 and all(word in result.stderr for word in words), result


for contents, cause in [
    (b"", "empty"),
    (b" \n", "empty"),
    (sample.read_bytes()[:900], "cut short"),
    (b"name,count\n", "not a profile"),
    (b'{"traceEvents": []}', "not a profile of ours"),
    (b"[" * 100000, "nested too deeply"),
    (sample.read_text().encode("utf-16"), "UTF-16"),
    (changed("version", to=2), "version 2, and this prof reads up to version 1"),
    (changed("ranges", to=3), '"ranges" is not a list'),
    (changed("ranges", 1, "count", to=-1), 'in ranges[1], "count" is not a whole number'),
    (changed("ranges", 1, "total_ns", to=1e300), '"total_ns" is not a whole number'),
    (changed("ranges", 0, "label", to=None), '"label" is not a string'),
    (changed("tree", 0, "parent", to=1), "cycle"),
    (changed("tree", 1, "range", to=99), '"range" is 99'),
    (changed("tree", 1, "self_ns", to=2**63 - 1), "add up to more"),
]:
    bad.write_bytes(contents)
    for command in (["report"], ["export", "--format", "html"], ["diff", sample, "--"]):
        expect_refusal([*command, bad], f"prof: {bad}: ", cause)

expect_refusal(["report", "absent.json"], "absent.json: No such file")
expect_refusal(["report", bad.parent], "Is a directory")
expect_refusal(["report", "/dev/zero"], "not text")
expect_refusal(["report", "--sort", "speed", sample], "--sort takes one of entry, label")
expect_refusal(["report", "--colour", sample], "--colour is not an option")
expect_refusal(["report", "--filter", "absent", sample], "no label matches")
expect_refusal(["export", sample], "needs --format")
expect_refusal(["export", "--format", "csv", "-o", "/dev/full", sample], "No space left")
expect_refusal(["diff", "--fail-above", "five", sample, "--", sample], "takes a percentage")
expect_refusal(["reprot"], "not a command")
expect_refusal(["report", "-xy", sample], "-x is not an option")
expect_refusal(["diff", sample, sample, "--", sample], "named twice")
expect_refusal(["run", "-o", sample / "inside", "true"], "cannot save into", "Not a directory")
