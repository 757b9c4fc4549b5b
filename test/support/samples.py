"""Runs programs under prof run --sample, and reads what they saved."""

import re
import subprocess

from runs import load, run


def sample(*command, status=0, rate="", **variables):
    """The finished process, with the name of its profile as `path`."""
    result = run("prof", "run", f"--sample{rate}", "--", *command, status=status, **variables)
    saved = re.search(r"^Saved (.*)$", result.stderr, re.MULTILINE)
    result.path = saved and saved[1]
    return result


def functions(path):
    return {function["name"]: function for function in load(path)["functions"]}


def total_ms(path, name):
    return functions(path).get(name, {"total_ns": 0})["total_ns"] / 1e6


def stacks(path, *options):
    """Processor nanoseconds for each folded stack."""
    text = subprocess.check_output(
        ["prof", "export", "--format", "folded", "--value", "samples", *options, path], text=True)
    return {stack: int(value) for stack, value in (line.rsplit(" ", 1)
                                                   for line in text.splitlines())}
