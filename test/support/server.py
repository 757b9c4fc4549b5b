"""Drives long_runs/Inputs/server.c, built as ./server."""

import os
import subprocess


class Server(subprocess.Popen):
    def __init__(self, **variables):
        super().__init__(["./server"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True,
                         env={**os.environ, "PROF_REPORT": "none", **variables})

    def do(self, *commands):
        """Returns the pid of the process that did the last."""
        for command in commands:
            print(command, file=self.stdin, flush=True)
            pid = int(self.stdout.readline())
        return pid
