"""Checks a program against Clang's own counters.

Built with functions=*, it must behave as it does without the plugin, and each function's Count
must equal that of -fprofile-instr-generate. With --count, so must the calls that count=* gives, by
the plugin and, in the suite that tests the launcher, through gcc.

usage: oracle.py [--count] FOLDER PLUGIN_FLAG COMPILER ARGUMENT... [-- PROGRAM_ARGUMENT...]
"""

import collections
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import calls
import ranges

REMARK = re.compile(r"remark: profrewrite: function '(.*)' \((\S+)\) is a range")
RECORD = re.compile(r"^  (\S+):\n(?:    .*\n)*?    Function count: (\d+)$", re.MULTILINE)
SYSTEM_FOLDERS = ("/usr/include/", "/usr/lib/")


def run(command, timeout=600, **options):
    return subprocess.run(list(map(str, command)), capture_output=True, timeout=timeout,
                          encoding="utf-8", errors="backslashreplace", **options)


def output_of(*command):
    result = run(command)
    assert result.returncode == 0, result.stderr[-4000:]
    return result


def source_function(symbols):
    """The symbols of one constructor or destructor all demangle to the same text."""
    bare = [re.split(r"[:;]", symbol)[-1] for symbol in symbols]
    names = run(["llvm-cxxfilt"], input="\n".join(bare) + "\n").stdout.splitlines()
    return dict(zip(symbols, names))


def oracle_counts(folder):
    """The entry count of each symbol that was written outside system headers."""
    merged = folder / "oracle.profdata"
    output_of("llvm-profdata", "merge", folder / "oracle.profraw", "-o", merged)
    shown = output_of("llvm-profdata", "show", "--all-functions", merged).stdout
    coverage = output_of("llvm-cov", "export", "-skip-expansions", folder / "oracle",
                         f"-instr-profile={merged}").stdout
    written_here = {function["name"] for function in json.loads(coverage)["data"][0]["functions"]
                    if not function["filenames"][0].startswith(SYSTEM_FOLDERS)}
    counts = collections.Counter()
    for symbol, count in RECORD.findall(shown):
        if symbol in written_here:
            counts[symbol] += int(count)
    return +counts


def expected_counts(folder, remarks):
    """Sums the oracle's symbols by label. One that the plugin passed over keeps its own name."""
    counts = oracle_counts(folder)
    labelled = REMARK.findall(remarks)
    function_of = source_function([*counts, *(symbol for _, symbol in labelled)])
    label_of = {function_of[symbol]: label for label, symbol in labelled}
    expected = collections.Counter()
    for symbol, count in counts.items():
        expected[label_of.get(function_of[symbol], function_of[symbol])] += count
    return expected


def compare(folder, plugin, compile_command, arguments=(), timeout=600):
    """Returns the counts, having checked them."""
    folder.mkdir(parents=True, exist_ok=True)
    # When it optimises, Clang puts the base's destructor in place of an empty one, counter and all.
    level = ["-O0"] if compile_command[0].endswith("++") else []
    output_of(*compile_command, *level, "-o", folder / "oracle", "-fprofile-instr-generate",
              "-fcoverage-mapping", "-fprofile-update=atomic",
              "-mllvm", "-runtime-counter-relocation")
    # With %c the counters live in the file, so they also hold the calls of static destructors.
    (folder / "oracle.profraw").unlink(missing_ok=True)
    plain = run(["./oracle", *arguments], timeout, cwd=folder,
                env={**os.environ, "LLVM_PROFILE_FILE": "%coracle.profraw"})
    remarks = output_of(*compile_command, "-o", folder / "profiled", plugin,
                        "-fplugin-arg-profrewrite-functions=*", "-fplugin-arg-profrewrite-verbose",
                        "-fno-caret-diagnostics").stderr
    profiled = run(["./profiled", *arguments], cwd=folder)
    assert (profiled.returncode, profiled.stdout) == (plain.returncode, plain.stdout), profiled
    assert "prof: " not in profiled.stderr, profiled.stderr[:2000]

    actual = ranges.counts(profiled.stderr)
    differences = ranges.differences(actual, expected_counts(folder, remarks))
    assert actual and not differences, "\n".join(differences)
    return actual


def compare_calls(folder, compile_command, arguments, expected):
    output_of(*compile_command, "-o", folder / "counted")
    (folder / "run.json").unlink(missing_ok=True)
    counted = run(["./counted", *arguments], cwd=folder,
                  env={**os.environ, "PROF_OUTPUT": "run.json"})
    assert counted.returncode == 0, counted
    differences = ranges.differences(calls.counts(folder / "run.json"), expected)
    assert not differences, "\n".join([compile_command[0], *differences])


def main(*words):
    checks_calls = words[0] == "--count"
    folder, plugin, *words = words[checks_calls:]
    split = words.index("--") if "--" in words else len(words)
    command, arguments = words[:split], words[split + 1:]
    counts = compare(Path(folder), plugin, command, arguments)
    if checks_calls:
        compare_calls(Path(folder), [*command, plugin, "-fplugin-arg-profrewrite-count=*"],
                      arguments, counts)
    if checks_calls and os.environ["SANITIZED_RUNTIMES"] and shutil.which("profrewrite"):
        # Optimising would take gcc several times as long as all the rest.
        compare_calls(Path(folder), ["profrewrite", "--count=*", "gcc", *command[1:], "-O0"],
                      arguments, counts)
    print(f"{sum(counts.values())} calls to {len(counts)} functions, all as the oracle counts them")


if __name__ == "__main__":
    main(*sys.argv[1:])
