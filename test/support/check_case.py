"""Builds a program with and without the plugin, and checks it against its own comments.

usage: check_case.py SOURCE FOLDER CLANG [PLUGIN FLAG...]

  // FLAGS: ...            compile flags; with -lprofrt, the plain build gets -DPROF_DISABLE
  // ARGS: ...             plugin arguments
  // ENV: NAME=VALUE       for the profiled run
  // ALSO: FILE            a second source; UNMARKED: one that is compiled without the plugin
  // DSO: NAME.inc.c       a source to build as ./libNAME.so; LINKED: one that is also linked
  // DSO-FLAGS: ...        more flags for those
  // EXPECT: N LABEL       a row and its Count; there are no other rows. N may be a range: 1-5
  // TIME: LOW LABEL       its Total is LOW milliseconds or more; MAX: likewise, its Max
  // STDERR: PATTERN       a regular expression to find there; NOT: one that must not be found
  // STDOUT: LINE          the output, if not that of the plain build
  // EXIT: N or SIGNAME
  // NO-SANITIZER: NAME    one that the program itself cannot run under

TIME and MAX have no fixed upper bound, since a busy machine can stretch any time. Instead the
program calls may_begin(LABEL) and has_ended(LABEL) from testing.h, and the figure must fit in the
sum of the intervals between those calls.

The program is checked at its own optimisation level, at the other one, with LTO, with adaptive
timing, and with sampling on. Where SANITIZED_RUNTIMES names a folder, it is also checked on the
runtimes there, under sanitizers.
"""

import collections
import os
import re
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path

import ranges

SANITIZERS = {"address": "address,undefined", "thread": "thread"}
CLOCK_READING = re.compile(r"^@(begin|end) (\S+) (.*)\n", re.MULTILINE)
ABOUT_SAMPLES = re.compile(r"^Functions.*:\n(.+\n)+|^Note: (.*samples|functions that are).*\n",
                           re.MULTILINE | re.IGNORECASE)
# A report rounds to four digits, and its clock is calibrated against the one that the cases read.
RELATIVE_ERROR, ERROR_MS = 0.001, 0.01


def measured_times(stderr, exit_ms):
    """For each label, the milliseconds from its may_begin calls to its has_ended calls."""
    times, unended = collections.Counter(), collections.Counter()
    for kind, reading, label in CLOCK_READING.findall(stderr):
        sign = 1 if kind == "end" else -1
        times[label] += sign * (exit_ms if reading == "exit" else float(reading))
        unended[label] -= sign
    assert not any(unended.values()), f"may_begin and has_ended do not pair up: {unended}"
    return dict(times)


class Case:
    def __init__(self, source, clang, plugin_flags):
        self.source = source
        self.clang = clang
        self.text = source.read_text(errors="replace")
        self.flags = shlex.split(" ".join(self.values("FLAGS")))
        self.link_flags = []
        self.emulator = []
        self.plugin_flags = plugin_flags + [f"-fplugin-arg-profrewrite-{argument}"
                                            for argument in " ".join(self.values("ARGS")).split()]

    def use_runtime(self, object_file):
        self.flags = [flag for flag in self.flags if flag != "-lprofrt"]
        self.link_flags = ["-rdynamic", object_file]

    def values(self, directive):
        return re.findall(rf"^// {directive}: (.*)$", self.text, re.MULTILINE)

    def files(self, directive):
        return [self.source.parent / name for name in self.values(directive)]

    def compile(self, folder, arguments, is_profiled, is_cxx=False):
        subprocess.run([self.clang, *["--driver-mode=g++"] * is_cxx, *arguments,
                        *self.plugin_flags * is_profiled], cwd=folder, check=True)

    def build(self, folder, flags, is_profiled):
        folder.mkdir(parents=True, exist_ok=True)
        compile_flags = [flag for flag in flags if not flag.startswith(("-l", "-fuse-ld", "-std"))]
        unmarked_flags = [flag for flag in compile_flags if not flag.startswith("-flto")]
        library_flags = unmarked_flags + " ".join(self.values("DSO-FLAGS")).split()
        inputs = [self.source, *self.files("ALSO")]
        for source in self.files("UNMARKED"):
            inputs.append(f"{source.name}.o")
            self.compile(folder, ["-c", source, "-o", inputs[-1], *unmarked_flags], False)
        for source in self.files("DSO") + self.files("LINKED"):
            library = f"./lib{source.name.split('.')[0]}.so"
            self.compile(folder, ["-shared", "-fPIC", source, "-o", library, *library_flags],
                         is_profiled)
            if source in self.files("LINKED"):
                inputs.append(library)
        self.compile(folder, [*inputs, "-o", "case", *flags, *self.link_flags], is_profiled,
                     self.source.suffix == ".cpp")

    def run(self, folder, environment=()):
        return subprocess.run([*self.emulator, "./case"], cwd=folder, capture_output=True,
                              timeout=120, env={**os.environ, **dict(environment)},
                              stdin=subprocess.DEVNULL, encoding="utf-8", errors="backslashreplace")

    def expected_status(self):
        status = (self.values("EXIT") or ["0"])[0]
        return -signal.Signals[status] if status.startswith("SIG") else int(status)

    def expected_output(self, folder):
        if self.values("STDOUT"):
            return "".join(f"{line}\n" for line in self.values("STDOUT"))
        self.build(folder, [*self.flags, "-DPROF_DISABLE"], False)
        plain = self.run(folder)
        assert plain.returncode == self.expected_status(), plain
        return plain.stdout

    def check_counts(self, rows):
        actual = {label: row.count for label, row in rows.items()}
        expected = {}
        for value in self.values("EXPECT"):
            count, label = value.split(" ", 1)
            low, _, high = count.partition("-")
            is_within = int(low) <= actual.get(label, -1) <= int(high or low)
            expected[label] = actual[label] if is_within else count
        assert not ranges.differences(actual, expected), ranges.differences(actual, expected)

    def check_times(self, rows, measured, is_adaptive):
        for label, row in rows.items():
            assert is_adaptive or not row.is_estimate, f"{label} is an estimate"
            # An estimate's Min and Max are those of the sample, but its Mean is of every call.
            assert row.min is None or row.min <= row.max, label
            assert row.min is None or row.is_estimate or row.min <= row.mean <= row.max, label
        for directive, column in (("TIME", "total"), ("MAX", "max")):
            for value in self.values(directive):
                low, label = value.split(" ", 1)
                assert label in measured, f"the case never calls may_begin for {label}"
                figure = getattr(rows[label], column)
                high = measured[label] * (1 + RELATIVE_ERROR) + ERROR_MS
                assert float(low) <= figure <= high, (
                    f"{column} of {label} is {figure} ms, not within {low} to {high:.3f}")

    def check_run(self, folder, output, timing="exact", sample="0"):
        environment = {"PROF_TIMING": timing, "PROF_SAMPLE": sample,
                       **dict(value.split("=", 1) for value in self.values("ENV"))}
        if sample == "1" and "tree" in environment.get("PROF_REPORT", ""):
            patterns = []  # they describe the tree of ranges alone
        else:
            patterns = self.values("STDERR")
        result = self.run(folder, environment)
        exit_ms = time.clock_gettime(time.CLOCK_MONOTONIC) * 1000
        stderr = CLOCK_READING.sub("", result.stderr)
        if sample == "1":
            stderr = re.sub(r"\n{3,}", "\n\n", ABOUT_SAMPLES.sub("", stderr))
        print(stderr[:4000])
        assert result.returncode == self.expected_status(), f"exit status {result.returncode}"
        assert result.stdout == output, f"printed {result.stdout!r}, expected {output!r}"
        for pattern in patterns:
            assert re.search(pattern, stderr, re.MULTILINE), f"nothing matches {pattern}"
        unwanted = [*self.values("NOT"), "Sanitizer:|runtime error:"]
        if not any("prof: " in pattern for pattern in self.values("STDERR")):
            unwanted.append("^prof: ")
        for pattern in unwanted:
            assert not re.search(pattern, stderr, re.MULTILINE), f"found {pattern}"
        rows = ranges.table(stderr)
        self.check_counts(rows)
        all_rows = collections.ChainMap(rows, *ranges.tables_of_children(stderr))
        self.check_times(all_rows, measured_times(result.stderr, exit_ms),
                         environment["PROF_TIMING"] == "adaptive")

    def check(self, folder, extra_flags, output):
        print("With", *self.flags, *extra_flags, flush=True)
        self.build(folder, self.flags + extra_flags, True)
        self.check_run(folder, output)

    def check_modes(self, folder, output, may_sample=True):
        if may_sample:
            print("With sampling", flush=True)
            self.check_run(folder, output, sample="1")
        # A trace turns adaptive timing off, with a warning.
        if "PROF_TRACE" not in self.text:
            print("With adaptive timing", flush=True)
            self.check_run(folder, output, "adaptive")


def main(source, folder, clang, *plugin_flags):
    case = Case(Path(source), clang, list(plugin_flags))
    assert case.values("EXPECT") or case.values("NOT"), "the case expects nothing"
    output = case.expected_output(Path(folder, "plain"))
    other_level = "-O2" if "-O0" in case.flags else "-O0"
    for extra_flags in ([], [other_level, "-g"], ["-O2", "-flto=thin", "-fuse-ld=lld"]):
        case.check(Path(folder, "profiled"), extra_flags, output)
    case.check_modes(Path(folder, "profiled"), output)
    runtimes = os.environ.get("SANITIZED_RUNTIMES")
    for name, sanitizers in SANITIZERS.items():
        if runtimes and name not in " ".join(case.values("NO-SANITIZER")).split():
            case.use_runtime(f"{runtimes}/runtime-{name}.o")
            case.check(Path(folder, name), [f"-fsanitize={sanitizers}", "-g"], output)
            # A sample may interrupt ThreadSanitizer itself, so its handler cannot be built with it.
            case.check_modes(Path(folder, name), output, may_sample=name != "thread")


if __name__ == "__main__":
    main(*sys.argv[1:])
