"""Sampling sees every thread and process of an unmarked program, and harms none."""
# RUN: %in-new-folder gcc -O2 -g -fno-optimize-sibling-calls %S/Inputs/hazards.c -o hazards
# RUN: gcc -O2 -shared -fPIC %S/Inputs/plugin.c -o libplugin.so
# RUN: gcc -O2 -fsanitize=address %S/Inputs/hazards.c -o gcc-address
# RUN: %clang -O2 -fsanitize=thread %S/Inputs/hazards.c -o clang-thread
# RUN: gcc -O2 -static -w %S/Inputs/hazards.c -o static 2>/dev/null
# RUN: gcc -O2 -s %S/Inputs/hazards.c -o stripped
# RUN: gcc -O2 -g %S/Inputs/namesake.c -o namesake
# RUN: %python %s %build

import os
import re
import shutil
import signal
import sys

from runs import load, run
from samples import functions, sample, stacks, total_ms

for program in ("./hazards", "./gcc-address", "./clang-thread"):
    result = sample(program, "thread")
    assert abs(total_ms(result.path, "unmarked_thread") / float(result.stdout) - 1) < 0.15
    assert "prof:" not in result.stderr and "Sanitizer" not in result.stderr

results = {mode: sample("./hazards", mode) for mode in (
    "blocked", "sleeps", "own_profiler", "fiber", "tiny_fiber",
    "generated_code", "closed_library", "family")}
for mode, result in results.items():
    assert total_ms(result.path, "work") > 50 and "prof:" not in result.stderr, mode
assert total_ms(results["closed_library"].path, "in_library") > 50
assert "mostly waited" in results["sleeps"].stderr
if os.uname().machine == "x86_64":
    assert stacks(results["generated_code"].path)["(unknown callers);(unknown code)"] > 50e6
for name in ("in_child", "before_exec", "work"):
    assert 50 < total_ms(results["family"].path, name) < 150, "once each, though one exec failed"

result = sample("./hazards", "small_signal_stack")
assert "signal stack is too small" in result.stderr and "got no samples" in result.stderr
result = sample("./hazards", "terminated", status=128 + signal.SIGTERM)
assert total_ms(result.path, "work") > 50 and load(result.path)["signal"] == "SIGTERM"

script = "exec 200>locked; echo data >&200; cat locked"
assert sample("bash", "-c", script).stdout == "data\n"
assert total_ms(sample("sh", "-c", "ulimit -v 50000; ./hazards work").path, "work") > 50

found = functions(sample("sh", "-c", "./hazards work; ./namesake").path)
assert sorted(os.path.basename(function["file"]) for name, function in found.items()
              if name.split()[0] == "work") == ["hazards.c", "namesake.c"]

result = sample("./stripped", "work")
assert any(re.fullmatch(r"stripped\+0x[0-9a-f]+", name) for name in functions(result.path))
assert "was not sampled, since it is static" in sample("./static", "work").stderr
assert "got no samples" in sample("sh", "-c", "./static work; ./hazards work").stderr
if os.path.exists("/lib32/libc.so.6"):
    assert "prof:" not in sample("sh", "-c", "/lib32/libc.so.6; true").stderr
    assert "ld.so" not in sample("/lib32/libc.so.6").stderr

assert sample("sh", "-c", "echo $LD_PRELOAD", LD_PRELOAD="./libplugin.so").stdout.startswith(
    "./libplugin.so:")
for folder in ("bin", "lib"):
    shutil.copytree(f"{sys.argv[1]}/{folder}", f"odd: name/{folder}", symlinks=True,
                    ignore=shutil.ignore_patterns("libprofrewrite*", "*.a"))
assert " work " in run("odd: name/bin/prof", "run", "--sample", "./hazards", "work").stderr
assert "a rate from 1 to" in sample("./hazards", rate="=0", status=2).stderr
