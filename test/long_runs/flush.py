"""After kill -9 at any moment, the flushed profile opens; and it shows a job that is running."""
# RUN: %in-new-folder %clang %plugin -O1 %S/Inputs/timeline.c -o app %link -pthread && %python %s

import os
import random
import subprocess
import time

from runs import load, names_in, run, saved_counts


def start(output, period, **more):
    return subprocess.Popen(["./app", "endless"], stderr=subprocess.PIPE, text=True,
                            env={**os.environ, "PROF_OUTPUT": output, "PROF_FLUSH": period, **more})


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.002)


generator = random.Random(1)
for attempt in range(50):
    with start(f"killed/{attempt}.json", "0.001") as app:
        wait_until(lambda: os.path.exists(f"killed/{attempt}.json"))
        time.sleep(generator.uniform(0, 0.05))
        app.kill()
    assert "had not ended" in run("prof", "report", f"killed/{attempt}.json").stderr

with start("live.json", ".05") as app:
    wait_until(lambda: os.path.exists("live.json") and "ending" in saved_counts("live.json"))
    earlier = saved_counts("live.json")["fib"]
    wait_until(lambda: saved_counts("live.json")["fib"] > earlier)
    assert "still open, and timed until now: ending" in run("prof", "report", "live.json").stdout
    app.terminate()
assert load("live.json")["signal"] == "SIGTERM"

with start("live.json", "100", PROF_SCHEDULE="wait=9,repeat=1") as app:
    wait_until(lambda: not saved_counts("live.json"))
    app.kill()

# A failure is told of at once, and once.
with start("app/run.json", "0.001") as app:
    assert "cannot write" in app.stderr.readline()
    time.sleep(0.1)
    app.kill()
    assert not app.stderr.read()

for ending in ("pthread_exit", "daemon", "fork"):
    result = run("./app", ending, PROF_OUTPUT=f"{ending}/run.json", PROF_FLUSH="0.001")
    assert "prof:" not in result.stderr and load(f"{ending}/run.json")["moment"] == "exit", result
assert len(names_in("fork")) == 2 and not os.path.getsize("data")

assert "set PROF_OUTPUT" in run("./app", PROF_FLUSH="1").stderr
for value in ("1s", "-1", ".", "1,5", "9" * 12):
    assert f"PROF_FLUSH={value} is not valid" in run("./app", PROF_FLUSH=value).stderr
