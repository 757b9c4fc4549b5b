"""What release 0.1 made, and what was written for it, keeps working.

Its saved profiles are checked by tools/formats.test.
"""
# RUN: rm -rf %t && mkdir %t && cd %t && %python %s %build

import shutil
import sys
from pathlib import Path

from runs import load, rows, run, saved_counts

build, release = sys.argv[1], Path(__file__).parent / "0.1"
COUNTS = {"never_waits": 1, "marker": 1, "inner marker": 1, "fib": 177, "jumps": 1, "throws": 1,
          "chosen_by_pattern": 1, "leaves": 1}
API_OUTPUT = ["error=0 waits=2 labels=3 count=1 host=100 device=200", "saved=0",
              "in progress=1 error=''", "submitted=1 cancelled=1"]


def run_app(**variables):
    # An object names the place where its own release's runtime was installed.
    result = run("./app", status=3, LD_LIBRARY_PATH=f"{build}/lib", **variables)
    said = (result.stdout + result.stderr).replace("prof: files=*/absent.c matched nothing", "")
    assert "prof: " not in said, result
    return result.stdout


def check_object(path):
    has_api, is_off = "with_api" in path.name, "off" in path.name
    run("g++", path, "-o", "app", *["-lprofrt"] * has_api)
    if is_off:
        assert not run_app()
    for timing in ("exact", "adaptive"):
        output = run_app(PROF_OUTPUT="run.json", PROF_TIMING=timing, PROF_ENABLE="1" * is_off)
        assert saved_counts("run.json") == {
            **COUNTS, **({"pauses": 1} if "plugin" in path.name else {}),
            **({"scope [7]": 1, "span": 1} if has_api else {})}, path
        assert "\nRanges:\n" in output, "the runtime did not hear of dup2"
        saved = rows("run.json")
        assert [label for label in saved if saved[label]["abandoned_count"]] == ["jumps"]
        assert [label for label in saved if saved[label]["open_count"]] == ["leaves"]
    if has_api:
        assert set(API_OUTPUT) <= set(output.splitlines()), output
        assert load("saved.json")["counters"] == {"items": 5}
        assert '"requests":2' in Path("metrics.jsonl").read_text().replace(" ", "")


# Its objects, and then its source and arguments with today's headers, plugin and launcher.
shutil.copy(release / "program.cpp", ".")
run(release.parent / "Inputs" / "make_objects.sh", build)
objects = [*release.glob("*.o"), *Path().glob("*.o")]
assert len(objects) == 12
for each in objects:
    check_object(each)

run("g++", release / "plugin.o", "-o", "app")
SORT_KEYS = ("entry label count total self mean min max median p95 p99 std first last kernels "
             "device copied allocated peak hostalloc hostpeak").split()
VALUES = {
    "HELP": "0 1", "ENABLE": "0 1 off on false true no yes", "SORT": " ".join(SORT_KEYS),
    "REPORT": "table stats tree table,stats,tree none", "LIMIT": "all 3", "SIGNALS": "0 1",
    "OUTPUT": "a.txt,a.json,a.csv %p-%r-%h-%t-%s-%%.json", "TRACE": "trace.json", "GPU": "0",
    "FLUSH": "never 30 0.5", "SYNC": "device all none", "NVTX": "0 1", "HW_METRICS": "0",
    "SCHEDULE": "skip_first=0,wait=0,warmup=0,active=2,repeat=1,accumulate=1", "STEP": "marker",
    "RANKS": "0 all 0,4-7", "TIMING": "exact adaptive"}
listed = run("./app", status=3, LD_LIBRARY_PATH=f"{build}/lib", PROF_HELP="1").stderr.split()
for name, values in VALUES.items():
    assert f"PROF_{name}" in listed
    for value in values.split():
        run_app(**{"PROF_OUTPUT": "other.json", "PROF_STEP": "marker", f"PROF_{name}": value})

sample = release.parents[1] / "profiles" / "version-1.json"
for arguments in [
        *(f"report --sort {key}" for key in SORT_KEYS),
        *(f"report --unit {unit}" for unit in ("ns", "us", "ms", "s")),
        *(f"export --format folded --value {key}" for key in SORT_KEYS[2:]),
        *(f"export --format {form} -o out" for form in ("html", "folded", "tree", "csv")),
        "report --report table,stats,tree --limit 2 --filter s* --depth 2",
        "report --group-by file", "report --group-by thread", "merge -o merged.json"]:
    run("prof", *arguments.split(), sample)
run("prof", "run", "-n", "3", "-o", "runs", "--", "sh", "-c", "./app; true",
    LD_LIBRARY_PATH=f"{build}/lib")
run("prof", "diff", "--markdown", *Path("runs").glob("run-00?.json"), "--", sample)
assert "--fail-above" in run("prof", "diff", "--help").stdout
