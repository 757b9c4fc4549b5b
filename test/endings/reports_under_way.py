"""What happens while a report is being made. A full pipe holds it until the test lets go."""
# RUN: %in-new-folder %clang %plugin -pthread %S/Inputs/stalled.c -o app %link
# RUN: %python %s

import fcntl
import json
import os
import resource
import select
import signal
import subprocess
import termios

resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
ONE_CYCLE = {"PROF_SCHEDULE": "active=1,repeat=1"}


def start(way, stderr=subprocess.PIPE, **variables):
    process = subprocess.Popen(["./app", way], stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                               stderr=stderr, env={**os.environ, **variables}, bufsize=0)
    assert process.stdout.readline() == b"ready\n"
    return process


def interrupt_report(way, interrupt, **variables):
    """Returns the status and the further output, once it has found one whole table and file."""
    process = start(way, PROF_OUTPUT="held.json", **variables)
    with open("held.json") as held:
        interrupt(process)
        assert len(json.load(held)["ranges"]) == 500
    output, errors = process.communicate(timeout=120)
    assert errors.count(b"Ranges:") == 1 and errors.count(b"\nlabel") == 500, errors
    return process.returncode, output


def tell(process):
    process.stdin.write(b"x")


def tell_to_exit(process):
    tell(process)
    assert process.stdout.readline() == b"exiting\n"


def terminate_twice(process):
    process.terminate()
    process.send_signal(signal.SIGUSR1)


os.mkfifo("held.json")
assert interrupt_report("abort", tell) == (-signal.SIGABRT, b"")
assert interrupt_report("abort", terminate_twice) == (-signal.SIGABRT, b"")
assert interrupt_report("exit", terminate_twice) == (0, b"")
assert interrupt_report("exit-in-signal", terminate_twice) == (signal.SIGUSR2, b"")
assert interrupt_report("two-exits", tell_to_exit) == (0, b"")
assert interrupt_report("step", subprocess.Popen.terminate, **ONE_CYCLE) == (-signal.SIGTERM, b"")

# Nobody ever reads these, and the process must die even so.
unread, full_pipe = os.pipe()
while select.select([], [full_pipe], [], 0)[1]:
    os.write(full_pipe, bytes(4096))
keyboard, stopped_terminal = os.openpty()
termios.tcflow(stopped_terminal, termios.TCOOFF)
screen, unread_terminal = os.openpty()
stalled = [start("step", full_pipe), start("step", full_pipe, **ONE_CYCLE),
           start("exit", full_pipe),
           start("step", full_pipe, PROF_FLUSH="0.01", PROF_OUTPUT="app/run.json"),
           start("step", stopped_terminal, **ONE_CYCLE),
           start("step", unread_terminal, PROF_REPORT="table,stats,tree", **ONE_CYCLE)]
handled = start("handle", full_pipe, **ONE_CYCLE)
with_fifo = start("step", open("table.txt", "w"), PROF_OUTPUT="held.json")
for process in [*stalled, handled, with_fifo]:
    process.terminate()
for process in [*stalled, with_fifo]:
    exited_first = process.args[1] == "exit" and process.wait(timeout=120) == 0
    assert exited_first or process.wait(timeout=120) == -signal.SIGTERM, process
assert handled.wait(timeout=120) == signal.SIGTERM
assert "give it a reader" in open("table.txt").read()

# prof_print waits for its stream like any other output, and signals act meanwhile.
for way, status in (("print", -signal.SIGTERM), ("handle-print", signal.SIGTERM)):
    small_reader, small_writer = os.pipe()
    fcntl.fcntl(small_writer, fcntl.F_SETPIPE_SZ, 4096)
    process = start(way, small_writer, PROF_OUTPUT=f"{way}.json", PROF_REPORT="none")
    os.read(small_reader, 1)
    process.terminate()
    assert process.wait(timeout=120) == status
assert os.path.exists("print.json")
