"""prof diff tells a slowdown from noise."""
# RUN: rm -rf %t && mkdir %t && cd %t && %python %s

import json
import random
import re
import subprocess
from pathlib import Path

RUNS, RANGES, NOISE, TRIALS = 10, 50, 0.05, 100


def save(name, means):
    rows = [{"label": label, "count": 10, "mean_ns": round(mean), "total_ns": 10 * round(mean)}
            for label, mean in means.items()]
    Path(name).write_text(json.dumps({"format": "prof", "version": 1, "ranges": rows}))
    return name


def diff(base, new, *options):
    return subprocess.run(
        ["prof", "diff", *options, *(save(f"base{i}.json", run) for i, run in enumerate(base)),
         "--", *(save(f"new{i}.json", run) for i, run in enumerate(new))],
        capture_output=True, text=True)


def noisy_runs(generator, slowdown):
    return [{f"range {i}": 1000 * (i + 1) * (slowdown if i == 7 else 1) * generator.gauss(1, NOISE)
             for i in range(RANGES)} for _ in range(RUNS)]


def gate(seed, slowdown):
    generator = random.Random(seed)
    result = diff(noisy_runs(generator, 1), noisy_runs(generator, slowdown), "--fail-above", "5")
    assert result.returncode == ("REGRESSION" in result.stdout), result
    return result


false_alarms = sum(gate(seed, 1).returncode for seed in range(TRIALS))
caught = sum(bool(re.search("^range 7 .*REGRESSION", gate(seed, 1.2).stdout, re.MULTILINE))
             for seed in range(TRIALS, 2 * TRIALS))
print(f"{false_alarms} false alarms and {caught} slowdowns caught, in {TRIALS} trials each")
assert false_alarms <= 5 and caught >= 95

# Each side's logarithms are its middle give or take ln 1.01, so there are 4 degrees of freedom,
# and the margin is 2.776 * ln 1.01 * sqrt(2 / 3).
base = [{"a|b": 1e6 * 1.01**step, "gone": 5} for step in (-1, 0, 1)]
new = [{"a|b": 1.1e6 * 1.01**step} for step in (-1, 0, 1)]
result = diff(base, new, "--fail-above", "20")
assert result.returncode == 0, result
assert re.search(r"a\|b +1.0ms +1.1ms +\+10.0% +\+7.5% to \+12.5% +slower", result.stdout), result
assert re.search("gone .* only in base", result.stdout)
assert diff(base, new, "--fail-above", "9.5%").returncode == 1
assert "faster" in diff(new, base, "--fail-above", "0").stdout
assert "| a\\|b | 1.0ms | 1.1ms | +10.0% | +7.5% to +12.5% | slower |" in diff(
    base, new, "--markdown").stdout

result = diff(base[:1], new[:1])
assert result.returncode == 0 and re.search(r"\+10.0% +-$", result.stdout, re.MULTILINE), result
result = diff(base, new[:2], "--fail-above", "5")
assert result.returncode == 2 and "too few runs" in result.stderr, result
assert diff(base, [{"other": 1}] * 3, "--fail-above", "5").returncode == 2

for change, cause in [({"moment": "signal", "signal": "SIGABRT"}, "by a signal"),
                      ({"forked": True}, "forked child"), ({"rank": 1}, "different ranks")]:
    odd = {**json.loads(Path("base0.json").read_text()), **change}
    Path("odd.json").write_text(json.dumps(odd))
    result = subprocess.run(["prof", "diff", "--fail-above", "5", "base0.json", "base1.json",
                             "odd.json", "--", "new0.json", "new1.json", "new2.json"],
                            capture_output=True, text=True)
    assert result.returncode == 2 and "odd.json" in result.stderr and cause in result.stderr, result
