"""The benchmark. Use it through tools/dev bench. It exits 1 if a target is missed."""

import statistics
import subprocess
import sys
from typing import Callable, Dict, Sequence

import cost
import fixed_costs
import gate
import heap
import long_runs
import sampling
from common import (OUT, PLUGIN, RUNTIME, compile_program, environment, figures, missed,
                    processor_seconds, seconds_and_kib, show)

SCALING_TURNS = 7


def memory() -> None:
    print("Peak memory")
    # With addresses fixed, the same data touches the same number of pages.
    command = ["setarch", "-R", compile_program("ranges", [PLUGIN]), "memory"]
    few, many = (figures([*command, f"{count:010}"])[0] for count in (10**6, 10**9))
    show("10^9 ranges over 10^6", many / few, 1, f"{many:.0f} KiB over {few:.0f} KiB")


def scaling() -> None:
    print("A size of 100,000 over 10,000, with the report: about ten times the cost at most")
    program = compile_program("scaling", RUNTIME)
    options = {"PROF_REPORT": "table,tree", "PROF_SORT": "total"}
    for job in subprocess.check_output([program], text=True).split():
        commands = [[program, job, size] for size in ("10000", "100000")]
        turns = [[processor_seconds(command, environment(**options))[0] for command in commands]
                 for _ in range(SCALING_TURNS)]
        small, large = (statistics.median(turn[size] for turn in turns) for size in (0, 1))
        show(f"{job}, time", large / small, 13, f"{large * 1000:.0f} ms")
        small, large = (seconds_and_kib(command, **options)[1] for command in commands)
        show(f"{job}, memory", large / small, 11, f"{large / 1024:.0f} MiB")


PARTS: Dict[str, Callable[[], None]] = {
    "loops": cost.loops, "instructions": cost.instructions, "clock": cost.other_clock,
    "duktape": cost.duktape, "accuracy": cost.accuracy,
    "counters": cost.counters, "start": fixed_costs.start, "build": fixed_costs.build,
    "memory": memory, "scaling": scaling, "trace": long_runs.trace, "merge": long_runs.merge,
    "sampling": sampling.sampling, "gate": gate.gate, "heap": heap.heap,
    "exclusion": heap.exclusion}


def main(names: Sequence[str]) -> None:
    if not set(names) <= PARTS.keys():
        sys.exit(f"usage: tools/dev bench [{'] ['.join(PARTS)}]")
    OUT.mkdir(exist_ok=True)
    for name in names or PARTS:
        PARTS[name]()
    if missed:
        sys.exit(f"Missed: {'; '.join(missed)}")


if __name__ == "__main__":
    main(sys.argv[1:])
