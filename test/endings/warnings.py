"""A warning that meets a full pipe neither holds the program up nor is lost."""
# RUN: %in-new-folder %clang %plugin %source/examples/primes.c -o primes && %python %s

import os
import select
import subprocess

reader, writer = os.pipe()
while select.select([], [writer], [], 0)[1]:
    os.write(writer, bytes(4096))
with subprocess.Popen(["stdbuf", "-oL", "./primes"], stdout=subprocess.PIPE, stderr=writer,
                      env={**os.environ, "PROF_SORT": "bad", "PROF_REPORT": "none"}) as process:
    os.close(writer)
    has_run = select.select([process.stdout], [], [], 120)[0]
    with open(reader, "rb") as errors:
        assert errors.read().count(b"prof: PROF_SORT=bad is not valid") == 1
assert has_run and process.returncode == 0
