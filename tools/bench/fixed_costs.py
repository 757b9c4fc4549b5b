"""What the plugin adds to a build, and the runtime to a program's start and exit."""

import os
import statistics
import time

from common import PLUGIN, compile_program, environment, processor_seconds, show

STARTS, BUILDS = 1001, 5
GOOGLETEST = "/usr/src/googletest/googletest"


def seconds_to_run(program: str) -> float:
    variables = environment(PROF_REPORT="table")
    start = time.perf_counter()
    os.waitpid(os.posix_spawn(program, [program], variables, file_actions=[
        (os.POSIX_SPAWN_OPEN, 2, os.devnull, os.O_WRONLY, 0)]), 0)
    return time.perf_counter() - start


def start() -> None:
    print("Start and exit of a program with one range, over the same without the plugin")
    programs = compile_program("one_range", [], "-plain"), compile_program("one_range", [PLUGIN])
    runs = [[seconds_to_run(program) for program in programs] for _ in range(STARTS)]
    plain, profiled = (statistics.median(column) for column in zip(*runs))
    show("with its table", profiled / plain, 1.5,
         f"{profiled * 1e6:.0f} us over {plain * 1e6:.0f} us")


def build() -> None:
    print("Compile time at -O2 with nothing marked, over the same without the plugin")
    for name, arguments in (
        ("Duktape", ["/usr/share/duktape/duktape.c"]),
        ("gtest.cc", [f"{GOOGLETEST}/src/gtest.cc", f"-I{GOOGLETEST}", f"-I{GOOGLETEST}/include"]),
    ):
        command = ["clang", "-O2", "-c", "-o", os.devnull, *arguments]
        commands = [command, [*command, PLUGIN]]
        pairs = [[processor_seconds(each, environment())[0] for each in commands]
                 for _ in range(BUILDS)]
        plain, loaded = (min(column) for column in zip(*pairs))
        show(name, loaded / plain, 1.05, f"{loaded:.1f} s over {plain:.1f} s")
