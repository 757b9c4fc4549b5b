"""What prof run --heap and PROF_EXCLUDE cost, on Duktape."""

import json
import re
import statistics
import subprocess
from collections import defaultdict
from typing import Dict, List

from common import OUT, PLUGIN, PROF, environment, processor_seconds, show
from cost import DUKTAPE, WORKLOAD

TURNS = 3


def build(pattern: str, name: str) -> List[str]:
    """Returns the command that runs the workload."""
    program = str(OUT / f"duktape-{name}")
    flags = [PLUGIN, f"-fplugin-arg-profrewrite-functions={pattern}"] if pattern else []
    subprocess.run(["clang", "-O2", *flags, f"-I{DUKTAPE}", f"{DUKTAPE}/duktape.c",
                    WORKLOAD / "run_js.c", "-lm", "-o", program], check=True)
    return [program, str(WORKLOAD / "mixed.js")]


def median_ratios(commands: Dict[str, List[str]]) -> Dict[str, float]:
    """Each one's processor time over the first's, in the same turn."""
    ratios: Dict[str, List[float]] = defaultdict(list)
    for _ in range(TURNS):
        seconds = [processor_seconds(command, environment())[0] for command in commands.values()]
        for name, time in zip(commands, seconds):
            ratios[name].append(time / seconds[0])
    return {name: statistics.median(runs) for name, runs in ratios.items()}


def heap() -> None:
    print("Following Duktape's heap, as a multiple of its processor time alone")
    duktape = build("duk_bi_*", "builtins")
    plain = build("", "unmarked")
    ours = [PROF, "run", "--heap", "-o", str(OUT / "heap"), "--"]
    ratios = median_ratios({
        "plain": plain, "heaptrack": ["heaptrack", "-o", str(OUT / "heaptrack"), *plain],
        "no ranges": [*ours, *plain], "a range in each built-in": [*ours, *duktape]})
    show("heaptrack", ratios["heaptrack"], None, "")
    for name in ("no ranges", "a range in each built-in"):
        show(name, ratios[name], round(ratios["heaptrack"], 2), "")

    theirs = re.findall(r"heap usage: (\d+) allocs \d+ frees (\d+) bytes", processor_seconds(
        ["valgrind", *plain], environment())[1].replace(",", ""))[0]
    path = re.findall(r"Saved (.*)", processor_seconds([*ours, *plain], environment())[1])[0]
    with open(path) as file:
        work = json.load(file)["work"]
    for key, figure in zip(("host_allocations", "host_allocated_bytes"), map(int, theirs)):
        show(f"{key}, % off valgrind's", abs(work[key] / figure - 1) * 100, 1,
             f"{work[key]} and {figure}")


def exclusion() -> None:
    print("Duktape with every function marked, as a multiple of its time with recording off")
    duktape = build("*", "every-function")
    ratios = median_ratios({"off": ["env", "PROF_ENABLE=0", *duktape],
                            "excluded": ["env", "PROF_EXCLUDE=*", *duktape]})
    show("PROF_EXCLUDE='*'", ratios["excluded"], 1.2, "")
