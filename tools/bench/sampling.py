"""What sampling a whole program costs, and how true its profile is, beside perf and gprof.

For a quick trial, BENCH_ROUNDS sets the number of rounds, and BENCH_SECONDS the length of a run.
"""

import math
import os
import random
import shutil
import subprocess
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import combinations, product
from statistics import median
from typing import Callable, Dict, List, Optional, Sequence, Tuple

from common import HERE, OUT, PLUGIN, PROF, environment, missed, show
from cost import DUKTAPE, WORKLOAD
from shares import (OUTSIDE, PerfSample, Shares, agreement, by_function, by_symbol, read_gprof,
                    read_ours, read_perf)

LEAST_SECONDS = 5
ROUNDS = int(os.environ.get("BENCH_ROUNDS", 2))
SECONDS = float(os.environ.get("BENCH_SECONDS", 2 * LEAST_SECONDS))
CORES = len(os.sched_getaffinity(0))

RESULTS = OUT / "sampling"
PERF_DATA = RESULTS / "perf.data"
PERF_RECORD = ["perf", "record", "-e", "cpu-clock", "--call-graph", "dwarf", "--no-buildid-cache",
               "-o", str(PERF_DATA), "--"]

PLAIN, SAMPLED, COUNTED = "plain", "sampled", "sampled, with count=*"
PERF, GPROF = "perf record", "gprof"
BUILDS: Dict[str, List[str]] = {
    "plain": [], "counted": [PLUGIN, "-fplugin-arg-profrewrite-count=*"], "gprof": ["-pg"]}
# Each tool's launcher and build.
TOOLS: Dict[str, Tuple[List[str], str]] = {
    PLAIN: ([], "plain"),
    SAMPLED: ([PROF, "run", "--sample", "-o", str(RESULTS / "plain"), "--"], "plain"),
    COUNTED: ([PROF, "run", "--sample", "-o", str(RESULTS / "counted"), "--"], "counted"),
    PERF: (PERF_RECORD, "plain"), GPROF: ([], "gprof")}


@dataclass
class Workload:
    name: str
    compiler: Sequence[str]
    argument: Callable[[int], str] = str  # Asks for that many passes.
    threads: int = 1
    counted_target: Optional[float] = None

    def program(self, build: str) -> str:
        return str(OUT / f"sampling-{self.name.lower()}-{build}")

    def run(self, tools: Sequence[str], passes: int) -> Dict[str, float]:
        """The processor time under each tool, its launcher's included.

        A shared core's speed drifts by a quarter from one run to the next. So the tools run at
        once, and take turns on the same cores, where they all meet the same drift.
        """
        cores = ",".join(map(str, sorted(os.sched_getaffinity(0))[:self.threads]))
        argument = self.argument(passes)
        # Threads that spin while they wait would hide a tool's cost.
        variables = environment(PROF_REPORT="table", GMON_OUT_PREFIX=str(RESULTS / "gmon"),
                                OMP_NUM_THREADS=str(self.threads), OMP_WAIT_POLICY="passive")
        children = [subprocess.Popen(
            ["taskset", "-c", cores, *TOOLS[tool][0], self.program(TOOLS[tool][1]), argument],
            env=variables, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) for tool in tools]
        seconds = {}
        for tool, child in zip(tools, children):
            _, status, usage = os.wait4(child.pid, 0)
            if status:
                raise SystemExit(f"{self.name} failed: {child.args!r}")
            seconds[tool] = usage.ru_utime + usage.ru_stime
        return seconds


@dataclass
class Runs:
    """Each list has an item for each round."""
    seconds: Dict[str, List[float]] = field(default_factory=lambda: defaultdict(list))
    shares: Dict[str, List[Shares]] = field(default_factory=lambda: defaultdict(list))
    sample_counts: List[int] = field(default_factory=list)
    perf: List[List[PerfSample]] = field(default_factory=list)


def repeated_script(passes: int) -> str:
    path, script = OUT / "repeated.js", (WORKLOAD / "mixed.js").read_text()
    path.write_text(f"for (var pass = 0; pass < {passes}; pass++) {{\n{script}}}\n")
    return str(path)


WORKLOADS = [
    Workload("Duktape", ["clang", f"-I{DUKTAPE}", f"{DUKTAPE}/duktape.c", f"{WORKLOAD}/run_js.c"],
             repeated_script, counted_target=1.3),
    Workload("Templates", ["clang++", "-std=c++17", "-DNDEBUG", "-isystem", "/usr/include/eigen3",
                           f"{HERE}/templates.cpp"]),
    Workload("OpenMP", ["clang", "-fopenmp", f"{HERE}/particles.c"], threads=min(max(CORES, 2), 4))]


def build_programs() -> None:
    commands = [[*workload.compiler, "-O2", "-g", *flags, "-lm", "-o", workload.program(build)]
                for workload in WORKLOADS for build, flags in BUILDS.items()]
    with ThreadPoolExecutor(min(CORES, 4)) as pool:
        list(pool.map(subprocess.check_call, commands))


def empty_results() -> None:
    shutil.rmtree(RESULTS, ignore_errors=True)
    RESULTS.mkdir()


def why_perf_cannot_run() -> Optional[str]:
    for program in ("perf", "llvm-symbolizer"):
        if not shutil.which(program):
            return f"{program} is not installed"
    empty_results()
    trial = subprocess.run([*PERF_RECORD, "true"], capture_output=True, text=True)
    return (" ".join(trial.stderr.split())[:200] or "it failed") if trial.returncode else None


def passes_for(workload: Workload) -> int:
    """Enough to keep each thread busy for SECONDS."""
    passes = 1
    while (seconds := workload.run([PLAIN], passes)[PLAIN] / workload.threads) < SECONDS / 10:
        passes *= 2
    return math.ceil(passes * SECONDS / seconds)


def read_profile(workload: Workload, tool: str, runs: Runs) -> None:
    build = TOOLS[tool][1]
    program = workload.program(build)
    if tool in (SAMPLED, COUNTED):
        shares, count = read_ours(RESULTS / build / "run-001.json", program)
        runs.shares[tool].append(shares)
        if tool == SAMPLED:
            runs.sample_counts.append(count)
    elif tool == PERF:
        runs.perf.append(read_perf(PERF_DATA, program))
    elif tool == GPROF:
        runs.shares[tool].append(read_gprof(next(RESULTS.glob("gmon.*")), program))


def measure(workload: Workload, tools: Sequence[str]) -> Runs:
    runs, passes = Runs(), passes_for(workload)
    for _ in range(ROUNDS):
        empty_results()
        for tool, seconds in workload.run(tools, passes).items():
            runs.seconds[tool].append(seconds)
            read_profile(workload, tool, runs)
    return runs


def show_costs(workload: Workload, runs: Runs) -> None:
    plain = runs.seconds[PLAIN]
    each_thread = median(plain) / workload.threads
    threads = f" on each of {workload.threads} threads" if workload.threads > 1 else ""
    print(f"{workload.name}: processor time over the plain program's {each_thread:.1f} s{threads}")
    if each_thread < LEAST_SECONDS:
        print(f"  The targets are for runs of {LEAST_SECONDS} s or more, MISSED")
        missed.append(f"{workload.name}, length of a run")
    targets = {SAMPLED: 1.05, COUNTED: workload.counted_target}
    for tool, seconds in runs.seconds.items():
        if tool != PLAIN:
            ratios = [run / base for run, base in zip(seconds, plain)]
            show(f"{workload.name}, {tool}", median(ratios), targets.get(tool),
                 f"{min(ratios):.2f} to {max(ratios):.2f}")


def with_itself(profiles: Sequence[Shares]) -> float:
    return median(agreement(*pair) for pair in combinations(profiles, 2))


def between(some: Sequence[Shares], others: Sequence[Shares]) -> float:
    return median(agreement(*pair) for pair in product(some, others))


def show_agreement(workload: Workload, runs: Runs) -> None:
    functions, symbols = ([by(run) for run in runs.perf] for by in (by_function, by_symbol))
    itself, ours = with_itself(functions), between(runs.shares[SAMPLED], functions)
    count = int(median(runs.sample_counts))
    # A large share here means that perf could not unwind from libraries, and is a poor reference.
    outside = max(shares.get(OUTSIDE, 0) for shares in functions)
    # This is what a faultless sampler would reach with as few samples as ours.
    thinned = [by_function(random.Random(0).sample(run, min(count, len(run)))) for run in runs.perf]
    by_chance = median(agreement(few, full) for i, few in enumerate(thinned)
                       for full in functions[:i] + functions[i + 1:])
    print(f"{workload.name}: agreement of Self shares with perf's, by inlined function")
    show("perf itself", itself, None,
         f"{median(map(len, runs.perf)):.0f} samples, up to {outside:.1%} {OUTSIDE}")
    show("perf, cut to as few samples as ours", by_chance, None, "")
    show(SAMPLED, ours, None, f"{count} samples")
    show(f"{workload.name}, sampled, short of perf", itself - ours, 0.07, f"{itself - ours:.3f}")
    show(COUNTED, between(runs.shares[COUNTED], functions), None, "")
    show("gprof, by symbol", between(runs.shares[GPROF], symbols), None,
         f"perf itself, by symbol: {with_itself(symbols):.2f}")


def sampling() -> None:
    if ROUNDS < 2:
        raise SystemExit("BENCH_ROUNDS must be 2 or more, to compare perf with itself")
    print(f"Sampling whole programs: medians of {ROUNDS} rounds. Our time includes naming and the",
          "report; perf's and\ngprof's do not. A library's time is its caller's, and the instances",
          "of a template are one function.", flush=True)
    obstacle = why_perf_cannot_run()
    if obstacle:
        print(f"perf cannot be used, so agreement is not measured: {obstacle}", flush=True)
    build_programs()
    for workload in WORKLOADS:
        runs = measure(workload, [tool for tool in TOOLS if tool != PERF or not obstacle])
        show_costs(workload, runs)
        if not obstacle:
            show_agreement(workload, runs)
    shutil.rmtree(RESULTS)
