"""Draws ways for a program to end. With the profiler it has the same status and output as without,
and makes exactly one last report."""
# RUN: %in-new-folder %clang -O1 -pthread %S/Inputs/scenario.c -o plain
# RUN: %clang %plugin -O1 -pthread %S/Inputs/scenario.c -o %t/profiled
# RUN: %python %s %draws

import concurrent.futures
import os
import random
import re
import resource
import select
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import runs

HARMLESS = {signal.SIGCHLD, signal.SIGCONT, signal.SIGURG, signal.SIGWINCH, signal.SIGKILL,
            signal.SIGSTOP, signal.SIGTSTP, signal.SIGTTIN, signal.SIGTTOU}
# The child dies by SIGXCPU, which so tells its report from its parent's.
FATAL = sorted(set(signal.Signals) - HARMLESS - {signal.SIGXCPU})
OPTIONS = [{}, {}, {"PROF_SAMPLE": "1"}, {"PROF_TRACE": "trace.json"}, {"PROF_FLUSH": "0.001"},
           {"PROF_TIMING": "adaptive"}, {"PROF_REPORT": "table,stats,tree"}, {"PROF_CPU": "1"},
           {"PROF_STEP": "step", "PROF_SCHEDULE": "active=50,accumulate=1"}]


def draw(seed):
    pick = random.Random(seed).choice
    way = pick(["return", "exit", "quick_exit", "abort", "fault", "raise", "raise", "outside"])
    case = {"way": way, "ender": pick(["main", "worker", "both"]), "handler": "none",
            "fork": pick(["no_fork", "no_fork", "child_exits", "child_is_killed"]),
            "signal": int(pick(FATAL)), "threads": pick([0, 0, 1, 4]),
            "steps": pick([1, 49, 120, 400])}
    if way == "raise":
        case["handler"] = pick(["none", "restore", "chain", "once", "ignore", "return"])
    elif way == "outside":
        case["handler"] = pick(["none", "none", "restore", "chain", "once"])
    stderr = pick(["pipe"] * 20 + ["file"] * 9 + ["closed", "broken"] * 5 + ["stalled"])
    if stderr == "stalled" and (way not in ("abort", "fault", "outside")
                                or case["fork"] == "child_exits"):
        stderr = "pipe"  # an exit waits for its reader for as long as it takes
    return case, stderr, {**pick(OPTIONS), **pick(OPTIONS)}, pick([0, 0.001, 0.01]), pick([1, 2])


def open_stderr(state, folder):
    """The descriptor to give the program, and one to keep open meanwhile."""
    if state in ("pipe", "closed"):
        return subprocess.PIPE, None
    if state == "file":
        return os.open(folder / "stderr", os.O_WRONLY | os.O_CREAT), None
    reader, writer = os.pipe()
    if state == "broken":
        os.close(reader)
        return writer, None
    while select.select([], [writer], [], 0)[1]:
        os.write(writer, bytes(4096))
    return writer, reader


def run(program, folder, case, state, variables, delay, signals):
    stderr, kept = open_stderr(state, folder)
    command = [os.path.abspath(program), *map(str, case.values())]
    if state == "closed":
        command = ["sh", "-c", 'exec "$@" 2>&-', "sh", *command]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=stderr, bufsize=0,
                          env={**os.environ, **variables}) as process:
        early = b""
        if case["way"] == "outside":
            while not early.endswith(b"ready\n"):
                early += process.stdout.readline() or sys.exit(f"{case} ended early")
            time.sleep(delay)
            for _ in range(signals):
                process.send_signal(case["signal"])
        try:
            output, errors = process.communicate(timeout=120)
        finally:
            process.kill()
    for descriptor in {stderr, kept} - {subprocess.PIPE, None}:
        os.close(descriptor)
    if state == "file":
        errors = (folder / "stderr").read_bytes()
    return process.returncode, early + output, (errors or b"").decode()


def check(seed):
    case, state, options, delay, signals = draw(seed)
    if case["handler"] not in ("none", "ignore", "return"):
        # The default action is back for a moment, and a second signal would meet it.
        case["ender"], signals = case["ender"].replace("both", "worker"), 1
    with tempfile.TemporaryDirectory(dir=".") as name:
        folder = Path(name).resolve()
        status, output, _ = run("plain", folder, case, "pipe", {}, delay, signals)
        result = run("profiled", folder, case, state, {"PROF_OUTPUT": "run.json", **options},
                     delay, signals)
        try:
            assert result[:2] == (status, output), f"the plain program gave {status, output}"
            saved = runs.load(folder / "run.json")
            assert saved["moment"] == ("signal" if status < 0 else "exit"), saved["moment"]
            steps = runs.saved_counts(folder / "run.json").get("step")
            assert case["way"] == "outside" or steps == case["steps"], f"{steps} steps"
            if state in ("pipe", "file"):
                assert len(re.findall("^Ranges:$", result[2], re.MULTILINE)) == 1, "tables"
                children = len(re.findall(r"^Ranges \(pid", result[2], re.MULTILINE))
                assert children == (case["fork"] != "no_fork"), "tables of children"
        except (AssertionError, OSError) as error:
            return f"seed {seed}: {error}\n{case} {state} {options} {delay} {signals}\n{result}"


resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
for number in (signal.SIGINT, signal.SIGQUIT, signal.SIGHUP):
    signal.signal(number, signal.SIG_DFL)
seeds = range(*map(int, sys.argv[1:]))
with concurrent.futures.ThreadPoolExecutor(3) as pool:
    failures = list(filter(None, pool.map(check, seeds)))
print(*failures[:10], f"{len(failures)} of {len(seeds)} failed", sep="\n")
sys.exit(bool(failures))
