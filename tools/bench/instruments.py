"""The ways to instrument a program that the benchmark compares: ours, and the peers'."""

import subprocess
from dataclasses import dataclass, field
from pathlib import Path
from typing import Dict, List, Sequence

from common import BUILD, HERE, OUT, PLUGIN, environment


@dataclass
class Tool:
    name: str
    build: str
    variables: Dict[str, str] = field(default_factory=dict)
    launcher: Sequence[str] = ()

    def command(self, programs: Dict[str, str], *arguments: str) -> List[str]:
        return [*self.launcher, programs[self.build], *arguments]

    def environment(self, **more: str) -> Dict[str, str]:
        return environment(**self.variables, **more)


EMPTY_RUNTIME = OUT / "libempty_runtime.so"
UFTRACE = ["uftrace", "record", "--no-libcall", "--no-event", "-d", str(OUT / "uftrace.data")]

PLAIN = Tool("not instrumented", "plain")
EXACT = Tool("exact", "plugin")
ADAPTIVE = Tool("adaptive", "plugin", {"PROF_TIMING": "adaptive"})
OFF = Tool("recording off", "plugin", {"PROF_ENABLE": "0"})
EMPTY = Tool("an empty runtime", "plugin", {"LD_PRELOAD": str(EMPTY_RUNTIME)})
HOOKS = Tool("empty hooks", "hooks")
XRAY = Tool("XRay, flight recorder", "xray")


def clang(*arguments: object) -> None:
    subprocess.run(["clang", "-O2", "-pthread", f"-I{BUILD}/include", *map(str, arguments)],
                   check=True)


def build_all(name: str, sources: Sequence[object], selection: Sequence[str],
              hook_flag: str) -> Dict[str, str]:
    """A program for each tool's `build`. The last two arguments choose the functions."""
    def helper(source: str) -> Path:
        clang("-c", HERE / f"{source}.c", "-o", OUT / f"{source}.o")
        return OUT / f"{source}.o"

    clang("-shared", "-fPIC", HERE / "empty_runtime.c", "-o", EMPTY_RUNTIME)
    builds: Dict[str, Sequence[object]] = {
        "plain": [], "plugin": [PLUGIN, *selection], "hooks": [hook_flag, helper("empty_hooks")],
        "uftrace": [hook_flag],
        "xray": ["-fxray-instrument", "-fxray-instruction-threshold=1", helper("xray_start"),
                 "-lstdc++"]}
    for build, flags in builds.items():
        clang(*sources, *flags, "-lm", "-o", OUT / f"{name}-{build}")
    return {build: str(OUT / f"{name}-{build}") for build in builds}
