"""Runs a program under prof run, and reads the one profile that results."""

import re
from collections import namedtuple

from runs import load, rows, run

Result = namedtuple("Result", "stdout stderr path profile rows counts warnings")


def profiled(options, *command, **variables):
    result = run("prof", "run", *options.split(), "--", *command, **variables)
    print(result.stderr[-4000:])
    path = re.search(r"^Saved (profiles/.*)$", result.stderr, re.MULTILINE)[1]
    found = rows(path)
    return Result(result.stdout, result.stderr, path, load(path), found,
                  {label: row["count"] for label, row in found.items()}, warnings(result.stderr))


def warnings(stderr):
    return re.findall(r"^prof: (.*)", stderr, re.MULTILINE)


def stacks(path, value="count"):
    lines = run("prof", "export", "--format", "folded", "--value", value, path).stdout.splitlines()
    return {stack: int(amount) for stack, amount in (line.rsplit(" ", 1) for line in lines)}
