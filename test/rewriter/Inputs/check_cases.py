"""Checks the plugin's cases through gcc, against the same comments. See support/check_case.py.

usage: check_cases.py FOLDER SOURCE...

The launcher may warn only of the gaps below, and must warn of each.
"""

import re
import subprocess
import sys
from pathlib import Path

import check_case

# The labels that a rewrite cannot give, and the reason in the warning.
GAPS = {
    "constexpr.cpp": (["factorial", "Point::Point"], "constexpr"),
    "coroutine.cpp": (["counter"], "coroutine"),
    "coroutine_times.cpp": (["two_stretches", "never_really_suspends", "leaked", "throws"],
                            "coroutine"),
    "musttail.c": (["ping", "pong"], "musttail"),
}
TIMED_IN_INITIALISER_LISTS = ["Widget::Widget"]
UNKNOWN_TO_GCC = ["musttail.c"]


class GccCase(check_case.Case):
    def __init__(self, source):
        self.gaps, self.reason = GAPS.get(source.name, ([], None))
        super().__init__(source, None, [])
        self.options = [f"--{argument}" for argument in " ".join(self.values("ARGS")).split()]

    def values(self, directive):
        left_out = {"EXPECT": self.gaps, "MAX": self.gaps, "STDERR": self.gaps,
                    "TIME": self.gaps + TIMED_IN_INITIALISER_LISTS}.get(directive, [])
        return [value for value in super().values(directive)
                if not any(value.rstrip("$").endswith(f" {label}") for label in left_out)]

    def check_warnings(self, command, folder=None):
        result = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        assert result.returncode == 0, result.stderr
        warnings = sorted(line for line in re.findall(r"warning: profrewrite: (.*)", result.stderr)
                          if "is not ended on every path" not in line)
        assert len(warnings) == len(self.gaps), result.stderr
        for warning, label in zip(warnings, sorted(self.gaps)):
            assert re.match(f"'{label}' is not profiled: .*{self.reason}", warning), warning

    def compile(self, folder, arguments, is_profiled, is_cxx=False):
        command = ["g++" if is_cxx else "gcc", *arguments]
        if is_profiled:
            self.check_warnings(["profrewrite", *self.options, *command], folder)
        else:
            subprocess.run([*command, "-w"], cwd=folder, check=True)


def check(source, folder):
    case = GccCase(source)
    if source.name in UNKNOWN_TO_GCC:
        return case.check_warnings(["profrewrite", source])
    output = case.expected_output(folder / "plain")
    for extra_flags in ([], ["-O2", "-flto"] if "-O0" in case.flags else ["-O0", "-g"]):
        case.check(folder / "profiled", extra_flags, output)


def main(folder, *sources):
    cases = [Path(source) for source in sources if ".inc." not in source]
    for source in cases:
        print("Case", source.name, flush=True)
        check(source, Path(folder, source.name))
    print(f"{len(cases)} cases agree")


if __name__ == "__main__":
    main(*sys.argv[1:])
