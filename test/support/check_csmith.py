"""Checks random C programs against the oracle, at -O0 and -O2.

usage: check_csmith.py FOLDER PLUGIN_FLAG COUNT
"""

import itertools
import subprocess
import sys
from pathlib import Path

import oracle

# Some of csmith's programs never end.
SECONDS_FOR_PLAIN_RUN = 2


def has_finished_check(folder, plugin, seed):
    source = folder / "random.c"
    subprocess.run(["csmith", "--seed", str(seed), "--output", source], cwd=folder, check=True)
    for level in ("-O0", "-O2"):
        try:
            oracle.compare(folder, plugin,
                           ["clang", level, "-w", "-isystem", "/usr/include/csmith", source],
                           timeout=SECONDS_FOR_PLAIN_RUN)
        except subprocess.TimeoutExpired as expired:
            assert expired.cmd == ["./oracle"], expired
            return False
        except AssertionError:
            print(f"seed {seed} at {level}")
            raise
    return True


def main(folder, plugin, count):
    Path(folder).mkdir(parents=True, exist_ok=True)
    passed = (seed for seed in itertools.count(1) if has_finished_check(Path(folder), plugin, seed))
    seeds = list(itertools.islice(passed, int(count)))
    print(f"{len(seeds)} programs of seeds 1 to {seeds[-1]} are as the oracle counts them")


if __name__ == "__main__":
    main(*sys.argv[1:])
