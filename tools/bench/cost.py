"""What a range costs, in loops and in Duktape, beside the peers."""

import json
import re
import shutil
import statistics
import subprocess
from collections import defaultdict
from typing import Dict, List, Tuple

from common import (HERE, OUT, PLUGIN, RUNTIME, compile_program, environment, figures, missed,
                    processor_seconds, show)
from instruments import ADAPTIVE, EMPTY, EXACT, HOOKS, OFF, PLAIN, UFTRACE, XRAY, Tool, build_all

LOOPS = ["flat", "nested", "siblings", "recursive", "threads", "markers"]
TARGETS = {EXACT.name: {"flat": 1.5, "nested": 1.5, "threads": 1.5, "siblings": 1.75},
           ADAPTIVE.name: dict.fromkeys(LOOPS, 1.0), OFF.name: dict.fromkeys(LOOPS, 0.1)}
TURNS, OUR_ROUNDS, PEER_ROUNDS = 7, 31, 3
CLOCKSOURCE = "/sys/devices/system/clocksource/clocksource0/current_clocksource"
DUKTAPE = "/usr/share/duktape"
WORKLOAD = HERE.parents[1] / "test" / "programs" / "duktape"


def loops() -> None:
    programs = build_all("ranges", [HERE / "ranges.c"], [], "-finstrument-functions-after-inlining")
    uftrace = Tool("uftrace", "uftrace", {}, UFTRACE)
    tools = [EXACT, ADAPTIVE, OFF, EMPTY, PLAIN, HOOKS, XRAY, uftrace]
    ratios: Dict[Tuple[str, str], List[float]] = defaultdict(list)
    core_width = compile_program("core_width", [])
    floors, widths = [], []
    for _ in range(TURNS):
        for tool in tools:
            widths.append(figures([core_width])[0])
            is_ours = tool.build == "plugin"
            for loop in LOOPS if is_ours else LOOPS[:-1]:
                rounds = PEER_ROUNDS if tool.build in ("xray", "uftrace") else OUR_ROUNDS
                ratio, floor = figures(tool.command(programs, loop, str(rounds)), **tool.variables)
                ratios[tool.name, loop].append(ratio)
                floors.append(floor)
    print(f"One range, as a multiple of the floor, which is {statistics.median(floors):.1f} ns:",
          "the median of the runs, and the least")
    print(" " * 24 + "".join(f"{loop:>18}" for loop in LOOPS))
    for tool in tools:
        cells = []
        for loop in filter(lambda loop: ratios[tool.name, loop], LOOPS):
            runs = ratios[tool.name, loop]
            ratio = statistics.median(runs)
            is_missed = ratio > TARGETS.get(tool.name, {}).get(loop, ratio)
            missed.extend([f"{tool.name}, {loop}"] * is_missed)
            cells.append(f"{'MISS ' * is_missed}{ratio:.2f} ({min(runs):.2f})".rjust(18))
        print(f"  {tool.name:<22}{''.join(cells)}", flush=True)
    if any(widths):
        print(f"  The core did {statistics.median(widths):.1f} additions a cycle, of 4 at most",
              f"({min(widths):.1f} to {max(widths):.1f}). Fewer mean that it was shared.")
    for folder in OUT.glob("uftrace.data*"):
        shutil.rmtree(folder)


def instructions() -> None:
    """Noise does not touch this count, and on a shared core it is what a range costs."""
    print("Instructions that marking an empty function adds to a call, under callgrind")

    def count(program: str, calls: int) -> int:
        output = subprocess.run(["valgrind", "--tool=callgrind", "--callgrind-out-file=/dev/null",
                                 program, "calls", str(calls)], env=environment(), check=True,
                                capture_output=True, text=True).stderr
        return int(re.findall(r"Collected : (\d+)", output)[0])

    plain, marked = ((count(program, 1100000) - count(program, 100000)) / 10**6 for program in (
        compile_program("ranges", [], "-plain"), compile_program("ranges", [PLUGIN])))
    show("exact", marked - plain, 130, "")


def other_clock() -> None:
    print("A range where the kernel does not trust the counter, over two clock_gettime calls")
    (OUT / "clocksource").write_text("kvm-clock\n")
    command = ["unshare", "-rm", "sh", "-c", 'mount --bind "$0" "$1" && "$2" clock',
               str(OUT / "clocksource"), CLOCKSOURCE, compile_program("ranges", [PLUGIN])]
    ratios = [figures(command)[0] for _ in range(TURNS)]
    show("exact", statistics.median(ratios), 2, f"least {min(ratios):.2f}")


def counters() -> None:
    print("prof_count, as a multiple of the floor")
    program = compile_program("ranges", [PLUGIN, "-Wl,--no-as-needed", *RUNTIME], "-linked")
    for name, loop, target in (("a literal name", "count", 0.5),
                               ("a literal name of 32 letters", "long count", 0.5),
                               ("with a range around each", "counting range", None)):
        ratios = [figures([program, loop, str(OUR_ROUNDS)])[0] for _ in range(TURNS)]
        show(name, statistics.median(ratios), target, f"least {min(ratios):.2f}")


def stated_seconds(report: str) -> float:
    note = re.search(r"profiling itself took about ([\d.]+)(m?)s", report)
    assert note, "the report has no note of its own cost"
    return float(note[1]) / (1000 if note[2] else 1)


def duktape() -> None:
    programs = build_all("duktape", [f"-I{DUKTAPE}", f"{DUKTAPE}/duktape.c", WORKLOAD / "run_js.c"],
                         ["-fplugin-arg-profrewrite-functions=*"], "-finstrument-functions")
    # Its trace would take 4 GB, so it keeps only the calls of a millisecond or more.
    uftrace = Tool("uftrace", "uftrace", {}, [*UFTRACE, "-t", "1ms"])
    times: Dict[str, List[float]] = defaultdict(list)
    stated = []
    for turn in range(TURNS):
        for tool in [PLAIN, HOOKS, EXACT, ADAPTIVE, OFF, EMPTY, *([] if turn else [XRAY, uftrace])]:
            seconds, report = processor_seconds(tool.command(programs, str(WORKLOAD / "mixed.js")),
                                                tool.environment(PROF_REPORT="table"))
            times[tool.name].append(seconds)
            if tool is EXACT:
                stated.append(stated_seconds(report) / (seconds - times[PLAIN.name][-1]))
    print("All of Duktape, as a multiple of its time with empty hooks")
    for name, runs in times.items():
        ratio = statistics.median(run / hooks for run, hooks in zip(runs, times[HOOKS.name]))
        show(name, ratio, None, f"{statistics.median(runs):.2f} s")
    error = statistics.median(stated) - 1
    show("error of the stated cost, exact", abs(error), 0.3, f"{error:+.0%}")


def accuracy() -> None:
    print("Error of adaptive totals against exact ones")
    program, path = compile_program("mixture", [PLUGIN]), OUT / "mixture.json"

    def ranges(timing: str) -> Dict[str, Dict[str, float]]:
        subprocess.run([program], env=environment(PROF_TIMING=timing, PROF_OUTPUT=str(path)),
                       check=True)
        return {row["label"]: row for row in json.loads(path.read_text())["ranges"]}

    pairs = [(ranges("exact"), ranges("adaptive")) for _ in range(TURNS)]
    for label in pairs[0][0]:
        error = statistics.median(adaptive[label]["total_ns"] / exact[label]["total_ns"] - 1
                                  for exact, adaptive in pairs)
        untimed = statistics.median(adaptive[label]["untimed_count"] / adaptive[label]["count"]
                                    for _, adaptive in pairs)
        show(label, abs(error), 0.1, f"{error:+.1%}, with {untimed:.0%} of calls untimed")
