"""prof diff tells a slowdown from noise, and passes only what it could judge."""
# RUN: rm -rf %t && mkdir %t && cd %t && %python %s

import json
import os
import random
import re
import subprocess
from collections import Counter
from pathlib import Path

PASSED, FAILED, UNDECIDED = range(3)
US, MS = 1000, 1000000
TRIALS = 100 if os.environ.get("PROFREWRITE_THOROUGH") else 20


def row(label, calls, **more):
    """From the duration of each call."""
    calls = sorted(map(round, calls))
    return {"label": label, "count": len(calls), "total_ns": sum(calls), "sum_ns": sum(calls),
            "mean_ns": sum(calls) // len(calls), "median_ns": calls[len(calls) // 2],
            "min_ns": calls[0], "max_ns": calls[-1],
            "histogram": sorted(Counter(calls).items()), **more}


def save(name, run):
    keys = run if isinstance(run, dict) else {"ranges": run}
    Path(name).write_text(json.dumps({"format": "prof", "version": 1, **keys}))
    return name


def diff(base, new, *options):
    return subprocess.run(
        ["prof", "diff", *options, *(save(f"base{i}.json", run) for i, run in enumerate(base)),
         "--", *(save(f"new{i}.json", run) for i, run in enumerate(new))],
        capture_output=True, text=True)


def expect(status, base, new, *patterns, above="10"):
    result = diff(base, new, "--fail-above", above)
    assert result.returncode == status, result
    for pattern in patterns:
        assert re.search(pattern, result.stdout + result.stderr, re.MULTILINE), (pattern, result)
    return result


def quiet(*rows):
    """Three runs, 1% apart. A row is a label, its calls and perhaps further keys."""
    return [[row(label, [call * 1.01**step for call in calls], **dict(*more))
             for label, calls, *more in rows] for step in (-1, 0, 1)]


def busy(generator, slowdown=1.0, sleep=0):
    """A run of 6 labels. The machine is slower for a part of it, and stalls one call in 25."""
    slow_share = generator.random()

    def call(usual):
        pace = generator.gauss(1.3 if generator.random() < slow_share else 1, 0.02)
        return usual * pace + (generator.random() < 0.04) * generator.expovariate(1 / (4 * MS))

    labels = [[call(200 * US) for _ in range(50)] for _ in range(5)]
    planted = [call(200 * US * slowdown) for _ in range(50)]
    planted[0] += sleep
    return [row("planted", planted), *(row(f"other {i}", calls) for i, calls in enumerate(labels))]


def trials(**change):
    outcomes = Counter()
    for generator in map(random.Random, range(TRIALS)):
        result = diff([busy(generator) for _ in range(10)],
                      [busy(generator, **change) for _ in range(10)], "--fail-above", "10")
        assert (result.returncode == FAILED) == ("REGRESSION" in result.stdout), result
        outcomes[result.returncode] += 1
    print(change, "passed, failed, undecided:", [outcomes[status] for status in range(3)])
    return outcomes


# Stalls neither hide a slowdown nor pass for one, and a new sleep does not pass for a stall.
equal, slower, sleeping = trials(), trials(slowdown=1.2), trials(sleep=30 * MS)
assert equal[FAILED] <= 0.05 * TRIALS and equal[PASSED] >= 0.8 * TRIALS
assert slower[FAILED] >= 0.9 * TRIALS and not slower[PASSED]
assert sleeping[FAILED] >= 0.9 * TRIALS and not sleeping[PASSED]

# Each side's logarithms are its middle give or take ln 1.01. The new runs come in another order, so
# pairs do not help. There are 4 degrees of freedom, and the margin is 2.132 * ln 1.01 * sqrt(2/3).
base, new = quiet(("a|b", [1 * MS]), ("gone", [5])), quiet(("a|b", [1.1 * MS]))[::-1]
expect(PASSED, base, new, r"^a\|b +1.0ms +1.1ms +\+10.0% +\+8.1% to \+11.9% +slower$",
       "^gone .* only in base", r"^Vanished: gone\.$", above="20")
expect(FAILED, base, new, above="9.5%")
expect(UNDECIDED, base, new, above="11")
expect(PASSED, new, base, "faster", "^Appeared: gone", above="0")
expect(UNDECIDED, base, base[::-1], "no number of runs", above="0")
markdown = diff(base, new, "--markdown").stdout
assert "| a\\|b | 1.0ms | 1.1ms | +10.0% | +8.1% to +11.9% | slower |" in markdown, markdown
assert "\n- Vanished: gone." in markdown, markdown

result = diff(base[1:2], new[1:2])
assert result.returncode == 0 and re.search(r"\+10.0% +-$", result.stdout, re.MULTILINE), result
expect(UNDECIDED, base, new[:2], "too few runs")
expect(UNDECIDED, base, quiet(("other", [1])), "nothing to judge")

# The total, the count and the median call each have a say.
work = quiet(("f", [MS] * 40))
expect(FAILED, work, quiet(("f", [MS] * 80)), r"^  count +40 +80 +\+100.0%",
       r"^Regressions above 10%: f\.$")
expect(FAILED, work, quiet(("f", [2 * MS] * 20)), r"^  median call +1.0ms +2.0ms .*by this")
expect(FAILED, quiet(("f", [MS] * 40, {"cpu_ns": 40 * MS})),
       quiet(("f", [MS] * 39 + [20 * MS], {"cpu_ns": 40 * MS})), r"^f .* \+47.5% .*REGRESSION")
expect(PASSED, work, quiet(("f", [MS / 2] * 80)), "^  count +40 +80")
expect(PASSED, work, quiet(("f", [2 * MS] * 10)), "^f .*faster")
expect(PASSED, quiet(("f", [MS] * 40, {"cpu_ns": MS})),
       quiet(("f", [MS] * 40, {"cpu_ns": 40 * MS})))


def noisy(generator, runs, size):
    return [[row("steady", [100 * MS]),
             row("noisy", [size * generator.lognormvariate(0, 0.2)])]
            for _ in range(runs)]


# Noise stops a pass only in a label that matters, and about the runs that are asked for end it.
generator = random.Random(1)
expect(PASSED, noisy(generator, 5, MS), noisy(generator, 5, MS))
result = expect(UNDECIDED, noisy(generator, 5, 50 * MS), noisy(generator, 5, 50 * MS),
                "^noisy .*UNDECIDED")
needed = int(re.search(r"about (\d+) runs on each side would do", result.stderr)[1])
assert 20 <= needed <= 300, result
reruns = [diff(noisy(generator, needed, 50 * MS), noisy(generator, needed, 50 * MS),
               "--fail-above", "10").returncode for _ in range(10)]
assert reruns.count(PASSED) >= 7, reruns


def waiting(cpu_ns, *sizes):
    return [[row("f", [size * MS], cpu_ns=cpu_ns)] for size in sizes]


# Processor time cannot pass a label. It can fail one, unless the label does little but wait.
expect(UNDECIDED, waiting(10 * MS, 40, 50, 70), waiting(10 * MS, 60, 45, 55))
expect(UNDECIDED, waiting(10 * US, 40, 50, 70), waiting(20 * US, 60, 45, 55))
expect(FAILED, waiting(10 * MS, 40, 50, 70), waiting(20 * MS, 60, 45, 55),
       "^  processor time .*by this")

# Slow runs that only one side has are not noise, and nor are long calls that make up the total.
assert diff([[row("f", [MS])]] * 10, [[row("f", [MS * (1 + (i > 3))])] for i in range(10)],
            "--fail-above", "10").returncode == FAILED
expect(UNDECIDED, *([[row("f", [US] * 99 + [size * MS])] for size in sizes]
                    for sizes in ((50, 70, 100), (90, 60, 80))))


def crowded(stalled_share, call, *long_calls):
    """The long call is over three quarters of each run."""
    return [{"duration_ns": (10 + ms) * MS, "stalled_ns": round(stalled_share * ms * MS),
             "ranges": [row("f", [call] * 99 + [ms * MS])]} for ms in long_calls]


# Unless the kernel says that the program was waiting for a core all that while.
for share, call, status in [(1, 100, PASSED), (1, 120, FAILED), (0.1, 100, UNDECIDED)]:
    expect(status, crowded(share, 100 * US, 50, 70, 100), crowded(share, call * US, 90, 60, 80))


def one_call(*sizes):
    return [[row("f", [size * MS])] for size in sizes]


# Each side's fastest runs agree, and lie one time slice apart by chance.
expect(UNDECIDED, one_call(32.4, 22.3, 18.2, 10.3, 15, 18.2, 10, 14.1, 9.8, 9.9),
       one_call(14.2, 18.4, 15.7, 14.2, 18.3, 18.2, 18.1, 16.3, 13.9, 17.1),
       r"^Too noisy to rule out a slowdown of 10%: f\.\nNo verdict: about \d+ runs")


def stalled(wait, times_blocked):
    return [{"times_blocked": times_blocked,
             "ranges": [row("f", [50 * US] * 199 + [(stall + wait) * MS])]}
            for stall in ((3, 30, 9, 1, 20, 14) if wait else (25, 2, 15, 30, 4, 8))]


# A rare new wait is lost among the stalls, but the run has blocked once more for it.
expect(PASSED, stalled(0, 1), stalled(6, 1), "^Passed: ")
expect(UNDECIDED, stalled(0, 1), stalled(6, 2), "^Sleeps and waits in a run went from 1 to 2,")

# Time outside the labels is not judged, and the reader is told when it grew.
outside = [[{"duration_ns": ms * MS, "ranges": run} for run in work] for ms in (50, 150)]
expect(PASSED, *outside, r"^The whole run went from 50.0ms to 150.0ms\.")
assert "whole run" not in expect(PASSED, *outside[::-1]).stdout


def partly_slow(*slow_calls):
    return [[row(label, [MS] * (50 - slow) + [1.6 * MS] * slow) for label in "fgh"]
            for slow in slow_calls]


# Slow calls in every label are the machine's doing only if their number varies from run to run.
assert diff(partly_slow(0, 5, 30, 2, 10, 20, 0, 15, 5, 3),
            partly_slow(40, 10, 25, 44, 30, 12, 35, 20, 42, 28),
            "--fail-above", "10").returncode != FAILED
expect(FAILED, partly_slow(0, 1, 0), partly_slow(30, 31, 30))


# A few calls at full speed are enough to judge by.
runs = [[row("f", [MS] * 4 + [slow * MS] * 46)] for slow in (1.2, 1.9, 1.5, 1.8, 1.3, 1.5)]
expect(PASSED, runs[:3], runs[3:], r"^  at full speed +50.0ms +50.0ms")


def on_ranks(*times):
    return [{"ranks": list(range(len(times))), "ranges": [row("f", times, across_ranks={
        "count": len(times), "min_ns": min(times), "max_ns": max(times), "slowest_rank": 0})]}] * 3


even, skewed = on_ranks(*[100 * MS] * 4), on_ranks(325 * MS, *[25 * MS] * 3)
expect(FAILED, even, skewed, "^f +100.0ms +325.0ms", "slowest rank")
expect(PASSED, skewed, even, "^f .*faster")
expect(PASSED, skewed, on_ranks(325 * MS, *[50 * MS] * 3))


def merged(*rows):
    """A run with a rank for each row."""
    files = [save(f"rank{rank}.json", {"rank": rank, "ranges": [each]})
             for rank, each in enumerate(rows)]
    subprocess.run(["prof", "merge", "-o", "merged.json", *files], check=True, capture_output=True)
    return json.loads(Path("merged.json").read_text())


def busy_ranks(last_call):
    """Ten runs of 8 ranks, whose stalls take longer than their work."""
    generator = random.Random(1)
    return [merged(*(row("f", [call] * 99 + [call + generator.uniform(100, 200) * MS])
                     for call in [MS] * 7 + [last_call])) for _ in range(10)]


# One rank's slower calls show, though the pooled calls of all the ranks hardly change.
expect(FAILED, busy_ranks(MS), busy_ranks(1.3 * MS), r"without stalls +10\d.\d+ms +130.0ms",
       above="3")


def two_waiting(cpu_ns, *sizes):
    return [merged(*(row("f", [size * MS], cpu_ns=each) for each in (10 * MS, cpu_ns)))
            for size in sizes]


expect(FAILED, two_waiting(10 * MS, 40, 50, 70), two_waiting(20 * MS, 60, 45, 55),
       "^  processor time +10.0ms +20.0ms")


def lambdas(*lines_and_ms):
    return quiet(*((f"main::lambda@{line}", [ms * MS]) for line, ms in lines_and_ms))


# Lambdas keep their order as they move, even onto each other's lines.
base = lambdas((9, 10), (10, 100), (11, 500))
expect(PASSED, base, lambdas((10, 10), (11, 100), (12, 500)),
       "main::lambda@9 is now main::lambda@10")
expect(FAILED, base, lambdas((10, 30), (11, 100), (12, 500)), "^main::lambda@10 +10.0ms +30.0ms")
expect(PASSED, base, lambdas((9, 100), (10, 500)), r"^Vanished: main::lambda@9 \(base\)\.$")
expect(PASSED, base, lambdas((9, 10), (10, 1), (11, 100), (12, 500)),
       r"^Appeared: main::lambda@10\.$")
expect(FAILED, base, lambdas((9, 100), (10, 500), (11, 500)), "^main::lambda@9 +10.0ms +100.0ms")
expect(PASSED, quiet(("f", [MS]), ("user@1", [US])), quiet(("f", [MS]), ("user@2", [US])),
       "^Appeared: user@2")

# New work is a slowdown. A new name for old work is not.
base = quiet(("f", [MS]), ("g", [MS]))
expect(FAILED, base, quiet(("f", [MS]), ("g", [MS]), ("h", [MS])), r"^\(all ranges\) .*\+50.0%")
expect(PASSED, base, quiet(("f", [MS]), ("h", [MS])), "^Appeared: h", "^Vanished: g")
tree = [{"range": 0, "parent": None, "count": 1, "self_ns": MS // 4},
        {"range": 1, "parent": 0, "count": 1, "self_ns": 3 * MS // 4}]
inside = {"ranges": [row("f", [MS], self_ns=MS // 4), row("h", [0.75 * MS], self_ns=3 * MS // 4)],
          "tree": tree}
expect(PASSED, quiet(("f", [MS])), [inside] * 3, "^Appeared: h")
expect(FAILED, *(quiet(("main", [50 * MS]), *((f"f [n={n + i}]", [n * US]) for i in range(9)))
                 for n in (100, 200)), r"^f \[\*\] +900.0us +1.8ms")

# Estimates are marked, and a profile with no ranges is judged as a whole.
expect(PASSED, quiet(("f", [US] * 9)), quiet(("f", [US] * 9, {"untimed_count": 5})),
       r"^f +9.0us +~9.0us +~\+0.0%")
counted = [[{"duration_ns": ms * MS, "ranges": [], "functions": [{"name": "f", "calls": ms}]}] * 3
           for ms in (2, 3)]
expect(FAILED, *counted, r"^\(whole run\) +2.0ms +3.0ms")

crashed = {"moment": "signal", "signal": "SIGABRT"}
for change, cause in [(crashed, "by a signal"), ({"forked": True}, "forked child"),
                      ({"rank": 1}, "different ranks"), ({"ranks": [0, 1]}, "different ranks")]:
    expect(UNDECIDED, [*work[:2], {"ranges": work[2], **change}], work, "base2.json .*" + cause)


def work_with(keys):
    return [{"ranges": run, **keys} for run in work]


# A side that holds less of its run than the other gets no verdict. If both do, the reader is told.
some_ranks, rank_0 = {"ranks": [0, 1], "world_size": 3}, {"rank": 0, "world_size": 3}
for whole, part, cause, note in [
        ({}, crashed, "by a signal", "^Passed"),
        ({}, {"moment": "running"}, "before the end of its run", "^Passed"),
        ({"ranks": [0, 1, 2], "world_size": 3}, some_ranks, "lacks some of its ranks", "lack some"),
        (some_ranks, rank_0, "lacks some of its ranks", "lack some ranks"),
        ({}, {"missing_processes": 1}, "lacks processes", "lack processes"),
        ({}, {"interval": {"from_ns": 0, "to_ns": MS}}, "is an interval", "are intervals")]:
    expect(UNDECIDED, work_with(whole), work_with(part), "base0.json and new0.json .*" + cause)
    result = diff(work_with(whole), work_with(part))
    assert result.returncode == 0 and cause in result.stderr, result
    expect(PASSED, work_with(part), work_with(part), note)

# Whole jobs of different sizes can be compared.
sizes = [work_with({"ranks": list(range(size)), "world_size": size}) for size in (2, 4)]
assert "lack" not in expect(PASSED, *sizes).stdout

files = [save(f"run{i}.json", run) for i, run in enumerate(work)]
result = subprocess.run(["prof", "diff", "--fail-above", "10", *files, "--", *files],
                        capture_output=True, text=True)
assert result.returncode == UNDECIDED and "run0.json is named on both" in result.stderr, result
