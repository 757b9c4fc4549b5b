"""The kernel drops the signals that are sent to the first process of a container. It still dies by
a fault, and its children by any signal."""
# RUN: %in-new-folder %clang %plugin -D_GNU_SOURCE %S/Inputs/first_process.c -o app
# RUN: %python %s

import resource
import signal
import subprocess

from runs import run

if subprocess.run(["unshare", "-rpf", "true"]).returncode:
    print("skipping, since this machine allows no process namespace")
    raise SystemExit
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))

# The program's status is the signal that ended its child. The first child is the first process.
for steps, status, note in [("fault", signal.SIGSEGV, "ended by SIGSEGV"),
                            ("raise", 0, None),
                            ("fork work terminate", 0, "ended by SIGTERM")]:
    said = run("unshare", "-r", "./app", "unshare", "fork", "work", *steps.split(),
               status=status).stderr
    assert "Ranges" in said and "missing" not in said, said
    assert note in said if note else "ended by" not in said, said

for steps, status in (("work raise", 0), ("fork work terminate", signal.SIGTERM)):
    said = run("unshare", "-rpf", "./app", *steps.split(), status=status).stderr
    assert said.count("Ranges") == 1 and "missing" not in said, said
