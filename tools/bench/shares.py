"""Reads each function's share of the time from our profiles, perf's and gprof's.

A sample belongs to its innermost frame in the program, so a library's time is its caller's.
Inlined functions are matched by the file and line of their definition, since the tools spell C++
names differently. That makes one function of all the instances of a template.
"""

import json
import re
import subprocess
from collections import defaultdict
from pathlib import Path
from typing import Dict, Iterable, List, NamedTuple, Optional, Sequence, Tuple

Shares = Dict[str, float]
OUTSIDE = "outside the program"


class PerfSample(NamedTuple):
    weight: int
    function: str  # The innermost one, which may have been inlined.
    symbol: str


def output_of(command: Sequence[object], text: str = "") -> str:
    return subprocess.run(list(map(str, command)), input=text, check=True, capture_output=True,
                          text=True).stdout


def shares_of(weights: Iterable[Tuple[str, float]]) -> Shares:
    totals: Shares = defaultdict(float)
    for name, weight in weights:
        totals[name] += weight
    whole = sum(totals.values())
    return {name: total / whole for name, total in totals.items() if total}


def agreement(one: Shares, other: Shares) -> float:
    return sum(min(share, other.get(name, 0)) for name, share in one.items())


def place(file: str, line: int) -> str:
    return f"{Path(file).resolve()}:{line}"


def read_ours(path: Path, program: str) -> Tuple[Shares, int]:
    """With the number of samples."""
    profile = json.loads(path.read_text())
    places = [place(function["file"], function["line"])
              if function["library"] == Path(program).name and function["line"] else None
              for function in profile["functions"]]
    owners: List[str] = []
    for frame in profile["frames"]:  # A parent comes before its children.
        caller = OUTSIDE if frame["parent"] is None else owners[frame["parent"]]
        owners.append(places[frame["function"]] or caller)
    return (shares_of(zip(owners, (frame["self_ns"] for frame in profile["frames"]))),
            profile["sampling"]["samples"])


def symbolize(program: str, offsets: Iterable[str]) -> Dict[str, Optional[Tuple[str, str]]]:
    """The innermost function and the symbol at each offset in the file, if it has a source."""
    code = re.search(r"LOAD +(\S+) +(\S+) .* R E ", output_of(["readelf", "-lW", program]))
    assert code, "the program has no segment of code"
    bias, ordered = int(code[2], 16) - int(code[1], 16), sorted(offsets)
    answers = output_of(
        ["llvm-symbolizer", "--output-style=JSON", "--no-demangle", f"--obj={program}"],
        "".join(f"{int(offset, 16) + bias:#x}\n" for offset in ordered))
    found: Dict[str, Optional[Tuple[str, str]]] = {}
    for offset, answer in zip(ordered, answers.splitlines()):
        frames = [frame for frame in json.loads(answer)["Symbol"] if frame["StartLine"]]
        # Clang makes two functions of an OpenMP region, one inlined in the other. They are one.
        if len(frames) > 1 and re.search(r"omp_outlined.*_debug__", frames[0]["FunctionName"]):
            del frames[0]
        found[offset] = (place(frames[0]["StartFileName"], frames[0]["StartLine"]),
                         frames[-1]["FunctionName"]) if frames else None
    return found


def read_perf(path: Path, program: str) -> List[PerfSample]:
    # A sample is its period, then an offset and a file for each frame, the innermost first.
    # perf has already moved each return address back into its call.
    script = output_of(["perf", "script", "-i", path, "--no-inline", "-F", "period,ip,dso"])
    in_program = re.compile(rf"([0-9a-f]+) \({re.escape(str(Path(program).resolve()))}\)")
    stacks = [(int(sample.split(maxsplit=1)[0]), in_program.findall(sample))
              for sample in script.split("\n\n") if sample.strip()]
    names = symbolize(program, {offset for _, offsets in stacks for offset in offsets})
    return [PerfSample(period, *next(filter(None, map(names.get, offsets)), (OUTSIDE, OUTSIDE)))
            for period, offsets in stacks]


def by_function(samples: Sequence[PerfSample]) -> Shares:
    return shares_of((sample.function, sample.weight) for sample in samples)


def by_symbol(samples: Sequence[PerfSample]) -> Shares:
    return shares_of((sample.symbol, sample.weight) for sample in samples)


def read_gprof(path: Path, program: str) -> Shares:
    """By symbol, since gprof knows nothing of inlined functions."""
    table = output_of(["gprof", "--brief", "--flat-profile", "--no-demangle", program, path])
    rows = [line.split() for line in table.splitlines() if re.match(r" *\d+\.\d+ ", line)]
    return shares_of((row[-1], float(row[2])) for row in rows)
