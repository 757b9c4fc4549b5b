"""Draws sets of common flags, and builds one program with each, with the launcher and without.

usage: draw_flags.py gcc|nvcc DRAWS [COMPILER...]

Both builds must have the same status, messages and libraries, and the launcher's the right counts.
"""

import json
import os
import random
import re
import subprocess
import sys
from pathlib import Path

HARDENING = [
    # Debian's, Fedora's, Arch's and conda-forge's
    "-g -O2 -ffile-prefix-map=/build=. -fstack-protector-strong -Wformat -Werror=format-security "
    "-Wdate-time -D_FORTIFY_SOURCE=2 -Wl,-z,relro",
    "-O2 -flto=auto -ffat-lto-objects -fexceptions -g -grecord-gcc-switches -pipe -Wall "
    "-Wp,-U_FORTIFY_SOURCE,-D_FORTIFY_SOURCE=2 -Wp,-D_GLIBCXX_ASSERTIONS -m64 -mtune=generic "
    "-fasynchronous-unwind-tables -fstack-clash-protection -fcf-protection -Wl,-z,now",
    "-march=x86-64 -O2 -pipe -fno-plt -fexceptions -fno-omit-frame-pointer "
    "-mno-omit-leaf-frame-pointer -Wl,-O1,--sort-common,--as-needed",
    "-march=nocona -mtune=haswell -ftree-vectorize -fPIC -O2 -ffunction-sections -pipe -DNDEBUG "
    "-Wl,--gc-sections -Wl,--disable-new-dtags -Wl,-rpath,/opt/none -Wl,--allow-shlib-undefined",
]
# One of each group, or none.
GCC = [
    HARDENING,
    ["-O0", "-O1", "-O3", "-Os", "-Og", "-Ofast"],
    ["-g", "-g3", "-ggdb", "-g1", "-gdwarf-4", "-g -gsplit-dwarf"],
    ["-Wall -Wextra", "-Wall -Werror", "-Wall -pedantic -Wshadow -Wconversion -Wcast-qual",
     "-Wpedantic -Werror -Wundef -Wredundant-decls -Wcast-align", "-w", "-Wall -Wfatal-errors",
     "-Wall -fno-diagnostics-show-caret", "-Wall -fdiagnostics-color=always"],
    ["-pipe", "-save-temps", "-MD", "-MMD -MP", "-Wp,-MD,deps.d"],
    ["-fPIC", "-fPIE -pie", "-fno-pie -no-pie", "-static", "-fPIE -static-pie", "-fno-common"],
    ["-flto", "-fvisibility=hidden", "-fno-strict-aliasing", "-fwrapv", "-funsigned-char",
     "-fno-builtin", "-ffast-math", "-fno-inline", "-march=native", "-fstack-protector-all"],
    ["-pthread", "-fopenmp", "-rdynamic", "-Wl,--no-undefined", "-Wl,--no-as-needed",
     "-Wl,--fatal-warnings", "-s", "-static-libgcc", "-lm"],
    ["-fsanitize=undefined", "-fsanitize=address", "--coverage", "-fprofile-generate", "-pg"],
    ["-D_GNU_SOURCE", "-DTEXT='\"a b\"'", "-include stddef.h", "-isystem /opt/none", "@flags.rsp"],
]
DIALECTS = ["-x c -std=gnu89", "-x c -std=c99", "-x c -std=c11", "-x c", "-x c++ -std=c++11",
            "-x c++ -std=c++17 -fno-exceptions -fno-rtti", "-x c++ -std=c++2a", "-x c++"]
NVCC = [
    ["-O0", "-O3", "-g", "-g -G", "-lineinfo"],
    ["-t 2", "--threads=0", "--keep", "-MD", "--options-file flags.rsp"],
    ["-arch=sm_80", "-gencode arch=compute_80,code=sm_80 -gencode arch=compute_90,code=compute_90"],
    ["-std=c++17", "-std=c++20", "--expt-relaxed-constexpr", "--extended-lambda"],
    ["-rdc=true", "--use_fast_math", "--default-stream per-thread", "-cudart shared"],
    ["-Xcompiler -Wall,-Wextra", "-Xcompiler=-pipe,-fPIC", "-Werror all-warnings", "-w",
     "-Xcompiler -fopenmp", "-forward-unknown-to-host-compiler -Wall -fstack-protector-strong"],
]
SOURCE = """\
#include <stdlib.h>
#include "prof/markers.h"
#ifdef __CUDACC__
PROF_FUNCTION static __global__ void kernel(void) {}
#endif
PROF_FUNCTION static int twice(int n) { int idle; return 2 * n; }
static int counted(int n) { return twice(n) - n; }
int main(void) {
  int i, sum = 0;
  for (i = 0; i < 3; i++) {
    print("turn", true); sum += counted(i); print("turn", false);
  }
#ifdef __CUDACC__
  kernel<<<1, 1>>>();
#endif
  exit(sum - 3);
}
"""


def shell(command):
    return subprocess.run(command, shell=True, capture_output=True, text=True)


def build(command):
    Path("app").unlink(missing_ok=True)
    result = shell(command)
    dynamic = shell("readelf --dynamic app").stdout
    # The names of temporary files differ from run to run.
    messages = re.sub(r"/tmp/\S+", "", result.stdout + result.stderr)
    # The loader is in every process, and is listed where it serves a thread-local variable.
    libraries = re.findall(r"\((?:NEEDED|\w*PATH)\)(?!.*ld-linux).*", dynamic)
    # A range must end when an exception passes, which takes the unwinder.
    if "-fexceptions" in command or "++" in command or "nvcc" in command:
        libraries = [line for line in libraries if not re.search(r"libgcc_s|libstdc\+\+", line)]
    return result.returncode, messages, libraries


def counts():
    Path("run.json").unlink(missing_ok=True)
    subprocess.run("./app", env={**os.environ, "PROF_OUTPUT": "run.json", "PROF_REPORT": "none"},
                   check=True)
    profile = json.loads(Path("run.json").read_text())
    return ({row["label"]: row["count"] for row in profile["ranges"]},
            {row["name"]: row["calls"] for row in profile["functions"]})


def check(kind, compiler, seed):
    draw = random.Random(seed)
    groups = NVCC if kind == "nvcc" else GCC
    flags = [draw.choice(group) for group in groups if draw.random() < .6]
    source = "app.cu" if kind == "nvcc" else f"{draw.choice(DIALECTS)} app.c"
    if "c++" in source:
        compiler = re.sub("gcc$", "g++", compiler)
    command = f"{compiler} {' '.join(flags)} -I. {source} -o app"
    print(seed, command, flush=True)
    plain = build(command)
    works = shell("./app").returncode == 0  # not so with some flags, such as a static ASan
    launched = build(f"profrewrite --count=counted {command}")
    assert plain == launched, "\n".join(map(str, (*plain, *launched)))
    if works:
        expected = {"turn": 3, "twice": 3, **({"kernel": 1} if kind == "nvcc" else {})}
        assert counts() == (expected, {"counted": 3})
    return works


def main(kind, draws, *compilers):
    compilers = compilers or [kind]
    # As a project that must also build without profrewrite would have it.
    Path("prof").symlink_to(Path(os.environ.pop("CPATH").split(":")[0]) / "prof")
    del os.environ["LIBRARY_PATH"], os.environ["LD_RUN_PATH"]
    Path("app.cu" if kind == "nvcc" else "app.c").write_text(SOURCE)
    Path("flags.rsp").write_text("-DFROM_FILE\n")
    built = sum(check(kind, compilers[seed % len(compilers)], seed) for seed in range(int(draws)))
    print(f"{built} of {draws} built")
    assert built > int(draws) / 3


if __name__ == "__main__":
    main(*sys.argv[1:])
