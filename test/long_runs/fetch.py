"""prof fetch gets a running program's profile, for its own user alone, and leaves it unharmed."""
# RUN: %in-new-folder %clang %plugin -O1 %S/Inputs/server.c -o server %link && %python %s

import errno
import os
import signal
import socket
import struct
import subprocess
import time
from pathlib import Path

from runs import names_in, run, saved_counts
from server import Server


def fetch(pid, *options, status=0):
    return run("prof", "fetch", *options, pid, status=status)


def address_of(pid):
    return f"\0profrewrite.{os.stat('/proc/self/ns/pid').st_ino}.{pid}"


def listens(pid):
    return f"@{address_of(pid)[1:]}\n" in Path("/proc/net/unix").read_text()


def connect(pid):
    client = socket.socket(socket.AF_UNIX)
    client.connect(address_of(pid))
    return client


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.002)


def sleeps_with_first_profile(pid):
    files = [os.path.realpath(f"/proc/{pid}/fd/{number}") for number in range(3, 9)]
    return "memfd:profile" in str(files) and ") S " in Path(f"/proc/{pid}/stat").read_text()


def caught_signals_and_descriptors(pid):
    status = dict(line.split(":", 1) for line in Path(f"/proc/{pid}/status").open())
    # libc takes the two signals after 31 for itself, once there is a thread.
    return int(status["SigCgt"], 16) & ~(3 << 31), names_in(f"/proc/{pid}/fd")


with Server() as server:
    undisturbed = caught_signals_and_descriptors(server.do("requests 1"))
    assert "started with PROF_LISTEN=1" in fetch(server.pid, status=2).stderr
    with socket.socket(socket.AF_UNIX) as impostor:
        impostor.bind(address_of(server.pid))
        impostor.listen()
        assert "another process" in fetch(server.pid, status=2).stderr
assert "there is no process" in fetch(server.pid, status=2).stderr

with Server(PROF_LISTEN="1", PROF_OUTPUT="exit.json") as server:
    server.do("requests 3")
    assert "still open, and timed until now: serve" in fetch(server.pid, "-o", "now.json").stdout
    assert saved_counts("now.json") == {"serve": 1, "request": 3, "parse": 3}
    assert caught_signals_and_descriptors(server.pid) == undisturbed

    # This is more than a socket holds, and these clients never read it.
    server.do(*(f"{verb} label{i}" for i in range(1000) for verb in ("begin", "end")))
    stalled = [connect(server.pid) for _ in range(3)]
    connect(server.pid).close()
    fetch(server.pid, "--for", "0.01", "-o", "idle.json")
    assert saved_counts("idle.json") == {"serve": 1}

    with subprocess.Popen(["prof", "fetch", "--for", "1000", "-o", "busy.json", str(server.pid)],
                          stdout=subprocess.DEVNULL) as client:
        wait_until(lambda: sleeps_with_first_profile(client.pid))
        server.do("requests 7")
        client.send_signal(signal.SIGINT)
    assert not client.returncode and saved_counts("busy.json")["request"] == 7

    server.send_signal(signal.SIGSTOP)
    assert "is stopped" in fetch(server.pid, status=2).stderr
    server.send_signal(signal.SIGCONT)
assert server.returncode == 0 and saved_counts("exit.json")["request"] == 10
assert not listens(server.pid)

with Server(PROF_LISTEN="1") as server:
    daemon = server.do("requests 3", "daemon now", "requests 2")
    server.wait()
    fetch(daemon, "-o", "daemon.json")
    assert saved_counts("daemon.json") == {"request": 2, "parse": 2}
    assert listens(daemon) and not listens(server.pid)
    os.kill(daemon, signal.SIGKILL)
    wait_until(lambda: not listens(daemon))

with Server(PROF_LISTEN="1") as server:
    client = subprocess.Popen(["prof", "fetch", "--for", "1000", str(server.pid)],
                              stderr=subprocess.PIPE, text=True)
    wait_until(lambda: sleeps_with_first_profile(client.pid))
assert "ended within the interval" in client.communicate()[1]

if os.getuid() == 0:
    with Server(PROF_LISTEN="1") as server:
        server.do("requests 1", "setuid 1234")
        assert "only its own user" in fetch(server.pid, status=2).stderr
        for user, error, files in ((1235, errno.EACCES, 0), (1234, 0, 1)):
            os.seteuid(user)
            reply, descriptors, _, _ = socket.recv_fds(connect(server.pid), 4, 1)
            os.seteuid(0)
            assert (reply, len(descriptors)) == (struct.pack("i", error), files)

assert "--for takes seconds" in fetch(server.pid, "--for", "1m", status=2).stderr
assert "the id of one process" in fetch("server", status=2).stderr
