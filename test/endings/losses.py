"""No figure is lost in silence."""
# RUN: %in-new-folder %clang %plugin %S/Inputs/workers.c -o app
# RUN: %clang %plugin -D_GNU_SOURCE -rdynamic %S/Inputs/slow_threads.c -o %t/slow_threads
# RUN: %clang %S/Inputs/host.c -o %t/host
# RUN: %clang %plugin -shared -fPIC %S/../cases/marked_library.inc.c -o %t/on.so
# RUN: %clang %plugin %arg-default=off -shared -fPIC %S/../cases/marked_library.inc.c -o %t/off.so
# RUN: %python %s

import re
import signal
import subprocess
from pathlib import Path

import ranges
from runs import load, names_in, run, saved_counts

TWO_MISSING = "ranges are missing from 2 of the run's processes"
CHILDREN = ["_exit", "exit", "kill", "idle"]

assert f"Note: {TWO_MISSING}" in run("./app", "work", *CHILDREN, PROF_OUTPUT="run.json").stderr
assert f"Note: {TWO_MISSING}" in run("prof", "report", "run.json").stdout
assert f"prof: {TWO_MISSING}" in run("./app", *CHILDREN).stderr
assert "missing" not in run("./app", "work", "exit", "idle", "spawn").stderr

assert TWO_MISSING in run("prof", "run", "-o", "runs", "--", "./app", "work", *CHILDREN).stderr
assert load("runs/run-001.json")["missing_processes"] == 2
run("prof", "run", "-o", "runs", "--", "sh", "-c", "./app work end; ./app work end; ./app work")
assert load("runs/run-002.json")["missing_processes"] == 2
result = run("prof", "run", "-o", "runs", "--", "./app", "work", "end", status=2)
assert "missing from 1" in result.stderr and "-fplugin" not in result.stderr, result
assert names_in("runs") == ["run-001.json", "run-001.parts", "run-002.json"]

run("./app", "restart", "restart", "work", "spawn", "exit", PROF_OUTPUT="names/run.json")
assert [re.sub(r"\d+", "", name) for name in names_in("names")] == [
    "run.json", "run.p.json", "run.p.json"]

assert ranges.table(run("./host", "./on.so", "./off.so", "./on.so").stderr)["work"].count == 3
assert not run("./host", "./off.so", "./on.so").stderr

run("./slow_threads", status=-signal.SIGTERM, PROF_TRACE="trace.json")
assert '"work"' in Path("trace.json").read_text()

assert "name another place" in run("./app", "work", PROF_OUTPUT="app/run.json").stderr
assert "space" not in run("./app", "work", PROF_OUTPUT="app/run.json").stderr

if subprocess.run(["unshare", "-rm", "true"]).returncode:
    print("skipping the mounted outputs, since this machine allows no mount namespace")
    raise SystemExit
Path("folder").mkdir()
for mounts in ("true", "mount --bind folder folder && mount -o remount,bind,ro folder"):
    for name in ("outside.json", "folder/inside.json"):
        Path(name).write_text("an earlier and much longer file" * 1000)
    run("unshare", "-rm", "sh", "-c", f"{mounts} && mount --bind outside.json folder/inside.json"
        " && ./app work", PROF_OUTPUT="folder/inside.json")
    assert saved_counts("outside.json") == {"work": 1} and names_in("folder") == ["inside.json"]
