"""How often the regression gate is right about Duktape, with a noisy process on the same core."""

import os
import shutil
import subprocess
from collections import Counter
from typing import List

from common import HERE, OUT, PLUGIN, PROF, compile_program, environment, missed
from cost import DUKTAPE, WORKLOAD
from instruments import clang

TRIALS, RUNS, PERCENT = 20, 10, 10
MARKED = ["duk_js_compile", "duk_bi_json_stringify_helper", "duk_bi_json_parse_helper",
          "duk_regexp_match", "duk_bi_array_prototype_sort", "duk_heap_mark_and_sweep"]
# Where gate.js does 20% more work: in each call of one function, in more calls, or in all four.
PLANTS = ["compile", "stringify", "parse", "match", "all"]
PASSED, FAILED, UNDECIDED = range(3)

RESULTS = OUT / "gate"
PROGRAM = OUT / "gate-duktape"
ON_ONE_CORE = ["taskset", "-c", str(max(os.sched_getaffinity(0)))]


def command(plant: str) -> List[str]:
    script = RESULTS / f"{plant}.js"
    script.write_text(f'var PLANTED = "{plant}";\n' + (HERE / "gate.js").read_text())
    return [str(PROGRAM), str(script)]


def trial(name: str, plant: str) -> int:
    """The gate's exit status. Its runs and what it printed stay in a folder of that name."""
    result = subprocess.run(
        [*ON_ONE_CORE, PROF, "compare", "-n", str(RUNS), "--fail-above", str(PERCENT),
         "-o", RESULTS / name, *command("none"), "--", *command(plant)],
        env=environment(), capture_output=True, text=True)
    if not result.stdout:
        raise SystemExit(f"prof compare failed: {result.stderr}")
    (RESULTS / name / "comparison.txt").write_text(result.stdout)
    return result.returncode


def show_outcomes(name: str, outcomes: Counter[int], is_met: bool, target: str) -> None:
    print(f"  {name:<16}{outcomes[FAILED]:>3} failed {outcomes[PASSED]:>3} passed "
          f"{outcomes[UNDECIDED]:>3} undecided   {target}{'' if is_met else ', MISSED'}")
    if not is_met:
        missed.append(f"the gate, {name}")


def gate() -> None:
    print(f"The gate at {PERCENT}% on Duktape beside a noisy process, with {RUNS} runs a side")
    shutil.rmtree(RESULTS, ignore_errors=True)
    RESULTS.mkdir()
    clang(PLUGIN, *(f"-fplugin-arg-profrewrite-functions={name}" for name in MARKED),
          f"-I{DUKTAPE}", f"{DUKTAPE}/duktape.c", WORKLOAD / "run_js.c", "-lm", "-o", PROGRAM)
    planted: Counter[int] = Counter()
    equal: Counter[int] = Counter()
    with subprocess.Popen([*ON_ONE_CORE, compile_program("noise", [])]) as noise:
        try:
            for number in range(TRIALS):
                planted[trial(f"planted-{number}", PLANTS[number % len(PLANTS)])] += 1
                equal[trial(f"equal-{number}", "none")] += 1
        finally:
            noise.kill()
    show_outcomes("20% slower", planted, planted[FAILED] >= 18 and not planted[PASSED],
                  "at least 18 fail, and none passes")
    show_outcomes("equal builds", equal, equal[FAILED] <= 1 and equal[PASSED] >= 16,
                  "at most 1 fails, and at least 16 pass")
