"""Under each sanitizer there is one report, however the program ends, and no error of ours."""
# RUN: %in-new-folder %python %s %S/Inputs/sanitized.c %plugin %link

import re
import signal
import subprocess
import sys

from runs import run, saved_counts

source, plugin, *link = sys.argv[1:]
CLANG, GCC = ["clang", plugin], ["profrewrite", "gcc"]
BUSY = {"PROF_FLUSH": "0.001", "PROF_TRACE": "trace.json", "PROF_OUTPUT": "run.json,run.html",
        "PROF_SAMPLE": "1", "PROF_REPORT": "table,stats,tree"}

for compiler, sanitizers, errors in [
        (CLANG, "address", {"leak": "detected memory leaks", "overrun": "heap-buffer-overflow"}),
        (CLANG, "memory", {"uninitialized": "use-of-uninitialized-value"}),
        (CLANG, "thread", {}), (CLANG, "undefined", {"overflow": "signed integer overflow"}),
        (GCC, "address,undefined", {"leak": "detected memory leaks", "overflow": "overflow"}),
        (GCC, "thread", {}), (GCC, "leak", {"leak": "detected memory leaks"})]:
    print(compiler, sanitizers, flush=True)
    run(*compiler, f"-fsanitize={sanitizers}", "-fno-sanitize-recover=all", source, "-o", "app",
        *link)
    for way, status in (("return", 0), ("signal", -signal.SIGTERM)):
        for variables in ({}, BUSY):
            said = run("./app", way, status=status, ASAN_OPTIONS="", **variables).stderr
            assert said.count("Ranges:") == 1 and "Sanitizer" not in said, said
        assert saved_counts("run.json") == {"work": 6}
    assert "Sanitizer" not in run("./app", "cancel").stderr
    for way, message in errors.items():
        result = subprocess.run(["env", "ASAN_OPTIONS=", "./app", way], capture_output=True,
                                text=True)
        assert result.returncode > 0 and message in result.stderr, result
        assert len(re.findall("^work +6 ", result.stderr, re.MULTILINE)) == 1, result.stderr
