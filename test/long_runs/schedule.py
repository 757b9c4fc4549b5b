"""A schedule keeps the steps that its rule gives, whatever makes the steps."""
# RUN: %in-new-folder %clang %plugin %S/Inputs/steps.c -o app %link -pthread && %python %s

import shutil

import ranges
from runs import load, names_in, run, saved_counts

# The schedule and the number of steps; then the steps in each report, under its file's suffix.
TABLE = [
    ("active=2", 5, {".s2": [0, 1], ".s4": [2, 3], ".s6": [4]}),
    ("wait=1,active=3", 8, {".s4": [1, 2, 3], ".s8": [5, 6, 7]}),
    ("wait=1,warmup=1,active=2,repeat=1", 10, {"": [2, 3]}),
    ("skip_first=3,wait=1,warmup=1,active=2,repeat=2", 20, {".s7": [5, 6], ".s11": [9, 10]}),
    (" Skip_First = 2 , WARMUP=2", 9, {".s5": [4], ".s8": [7]}),
    ("wait=2,active=3", 9, {".s5": [2, 3, 4], ".s10": [7, 8]}),
    ("wait=1", 4, {".s2": [1], ".s4": [3]}),
    ("wait=1,warmup=1,active=2,accumulate=1", 11, {"": [2, 3, 6, 7, 10]}),
    ("warmup=1,active=1,repeat=2,accumulate=yes", 9, {"": [1, 3]}),
]


def steps_in(counts):
    return [int(label) for label in counts if label.isdigit()]


def tables_in(stderr):
    return [ranges.parse_table(part.splitlines()) for part in stderr.split("\nRanges:\n")[1:]]


def run_steps(kind, count, schedule, **variables):
    shutil.rmtree("out", ignore_errors=True)
    return run("./app", kind, count, PROF_SCHEDULE=schedule, **variables)


for schedule, count, reports in TABLE:
    for kind in ("call", "function", "marker", "scope", "span"):
        result = run_steps(kind, count, schedule, PROF_STEP="" if kind == "call" else kind,
                           PROF_OUTPUT="out/run.json", PROF_TRACE="out/trace.json")
        assert "prof:" not in result.stderr, result
        assert list(map(steps_in, tables_in(result.stderr))) == list(reports.values()), result
        assert names_in("out") == sorted(f"{name}{suffix}.json" for suffix in reports
                                         for name in ("run", "trace")), (result, names_in("out"))
        for suffix, steps in reports.items():
            counts = saved_counts(f"out/run{suffix}.json")
            assert steps_in(counts) == steps and (kind == "call" or counts[kind] == len(steps))
            kept = load(f"out/run{suffix}.json")["steps"]
            assert kept == {"first": steps[0], "count": len(steps)}
            names = [event["name"] for event in load(f"out/trace{suffix}.json")]
            assert steps_in(names) == steps, (schedule, kind, names)
            assert [name for name in names if name.startswith("step ")] == [
                f"step {step}" for step in steps], (schedule, kind, names)

# The callback gets the step, and can still read the cycle's figures. A partial cycle has none.
assert run_steps("call", 9, "wait=1,active=3").stdout.split() == ["4:3", "8:3"]
assert run_steps("call", 9, "wait=1,active=3,accumulate=1").stdout.split() == ["4:3", "8:6"]
assert len(tables_in(run_steps("exit", 9, "active=2").stderr)) == 1
cycles = run_steps("threads", 500, "wait=40,active=10", PROF_STEP="function").stdout.split()
assert [cycle.split(":")[0] for cycle in cycles] == [str(step) for step in range(50, 1001, 50)]
assert not any(cycle.endswith(":0") for cycle in cycles), "no cycle passes while one is written"

# Steps go on while the switch is off, and on a rank that does not record.
assert steps_in(tables_in(run_steps("switch", 9, "wait=1,active=4,repeat=1").stderr)[0]) == [2, 4]
for silencer in ({"PROF_ENABLE": "0"}, {"PMI_RANK": "1"}):
    result = run_steps("marker", 4, "active=2", PROF_STEP="marker", **silencer)
    assert result.stdout.split() == ["2:0", "4:0"] and not result.stderr, result

result = run_steps("call", 4, "wait=1", PROF_OUTPUT="out/%s.json")
assert names_in("out") == ["2.json", "4.json"] and "Note: the schedule kept step 3" in result.stderr
assert result.stderr.endswith(run("prof", "report", "out/4.json").stdout)

for schedule, cause in [("active=0", "active must be at least 1"), ("wiat=1", "unknown key"),
                        ("wait=-1", "not a number"), ("wait", "has no ="),
                        ("accumulate=2", "not 0 or 1"), ("wait=" + "9" * 19, "not a number")]:
    result = run_steps("call", 3, schedule)
    assert f"PROF_SCHEDULE={schedule} is not valid" in result.stderr and cause in result.stderr
    assert steps_in(ranges.counts(result.stderr)) == [0, 1, 2]

result = run_steps("call", 3, "wait=2,warmup=3", PROF_OUTPUT="out/run.json")
assert "ended in step 3" in result.stderr and "Ranges" not in result.stderr and not names_in("out")
assert "call prof_step()" in run_steps("function", 3, "wait=1").stderr
assert 'no range labelled "typo"' in run_steps("function", 3, "wait=1", PROF_STEP="typo").stderr
