"""The cost of a trace, and of merging many ranks."""

import json
import shutil
import statistics
import subprocess

from common import (OUT, PLUGIN, PROF, RUNTIME, compile_program, environment, figures,
                    seconds_and_kib, show)

BURSTS = 9


def trace() -> None:
    print("A trace, without the final write")
    program, path = compile_program("ranges", [PLUGIN]), OUT / "trace.json"
    bursts = [figures([program, "burst"], PROF_TRACE=str(path)) for _ in range(BURSTS)]
    ratio, floor = (statistics.median(column) for column in zip(*bursts))
    show("a range, times the floor", ratio, 2.5, f"{ratio * floor:.1f} ns, floor {floor:.1f} ns")
    few, many = (seconds_and_kib([program, "memory", str(count)], PROF_TRACE=str(path))[1]
                 for count in (10**6, 10**8))
    show("memory, 10^8 ranges over 10^6", many / few, 1.1, f"{many:.0f} KiB over {few:.0f} KiB")
    path.unlink()


def merge() -> None:
    print("Merging profiles of 200 ranges, each with 1,000 calls")
    folder = OUT / "ranks"
    subprocess.run([compile_program("scaling", RUNTIME), "labels", "200", "1000"], check=True,
                   env=environment(PROF_OUTPUT=f"{folder}/one.json"))
    profile = json.loads((folder / "one.json").read_text())
    paths = [folder / f"{rank}.json" for rank in range(4096)]
    text = json.dumps({**profile, "rank": "RANK"})
    for rank, path in enumerate(paths):
        path.write_text(text.replace('"RANK"', str(rank)))
    few, many = (seconds_and_kib([PROF, "merge", "-o", f"{folder}/all.json",
                                  *map(str, paths[:count])]) for count in (512, 4096))
    show("4096 over 512, time", many[0] / few[0], 10, f"{many[0]:.1f} s")
    show("4096, MiB", many[1] / 1024, 200, "")
    shutil.rmtree(folder)
