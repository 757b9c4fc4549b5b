"""What the parts of the benchmark share: building, running, and showing a figure."""

import os
import resource
import subprocess
import sys
import time
from pathlib import Path
from typing import Dict, List, Optional, Sequence, Tuple

HERE = Path(__file__).resolve().parent
BUILD = HERE.parents[1] / "build"
OUT = BUILD / "bench"
PLUGIN = f"-fplugin={BUILD}/lib/libprofrewrite.so"
PROF = str(BUILD / "bin" / "prof")
RUNTIME = [f"-L{BUILD}/lib", "-lprofrt", f"-Wl,-rpath,{BUILD}/lib"]

missed: List[str] = []


def compile_program(name: str, flags: Sequence[str], variant: str = "") -> str:
    program = OUT / f"{name}{variant}"
    subprocess.run(["clang", "-O2", "-pthread", f"-I{BUILD}/include", HERE / f"{name}.c",
                    "-o", program, *flags], check=True)
    return str(program)


def environment(**options: str) -> Dict[str, str]:
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("PROF_")}
    return {**inherited, "PROF_REPORT": "none", **options}


def figures(command: Sequence[str], **options: str) -> List[float]:
    output = subprocess.run(command, env=environment(**options), capture_output=True, text=True)
    if output.returncode:
        sys.exit(f"{command[0]} failed: {output.stderr}")
    return [float(word) for word in output.stdout.split()]


def show(name: str, ratio: float, target: Optional[float], detail: str) -> None:
    verdict = ""
    if target is not None:
        verdict = f"at most {target:g}" + ("" if ratio <= target else ", MISSED")
        if ratio > target:
            missed.append(name)
    print(f"  {name:<36}{ratio:>7.2f}  {verdict:<22}{detail}", flush=True)


def seconds_and_kib(command: Sequence[str], **options: str) -> Tuple[float, float]:
    """The time, and the peak of memory."""
    start = time.perf_counter()
    result = subprocess.run(["time", "--format=%M", *command], check=True, capture_output=True,
                            env=environment(**options))
    return time.perf_counter() - start, float(result.stderr[-32:].split()[-1])


def processor_seconds(command: Sequence[str], variables: Dict[str, str]) -> Tuple[float, str]:
    """With the command's standard error."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    result = subprocess.run(command, env=variables, check=True, capture_output=True, text=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, result.stderr
