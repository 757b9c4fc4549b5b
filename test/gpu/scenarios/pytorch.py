#!/usr/bin/env python3
"""PyTorch calls a marked library: inside torch.cuda.graph, or beside torch.profiler.

FIRST says which of the two profilers starts first. CUPTI serves only one of them.
"""
# ENV: PART=capture
# ENV: PART=capture PROF_GPU=1
# ENV: PART=profiler FIRST=prof
# ENV: PART=profiler FIRST=prof PROF_GPU=1
# ENV: PART=profiler FIRST=torch PROF_GPU=1
# SLOW

import ctypes
import os
import sys
import threading
from pathlib import Path

SKIPPED, KERNEL_MS, CALLS, NOT_EXACT = 77, 5, 3, -1
IS_TRACED = os.environ.get("PROF_GPU") == "1"

try:
    import torch
except ImportError:
    print("PyTorch is not installed")
    sys.exit(SKIPPED)


class Extension:
    def __init__(self):
        self.library = ctypes.CDLL(str(Path(__file__).with_name("extension")))
        self.library.figure_now.restype = ctypes.c_double
        self.library.start()

    def launch(self, name):
        for _ in range(CALLS):
            stream = ctypes.c_void_p(torch.cuda.current_stream().cuda_stream)
            getattr(self.library, name)(stream, KERNEL_MS)

    def figure(self, label, heading):
        return self.library.figure_now(label.encode(), heading.encode())


def check(what, actual, is_right):
    print(f"{'right' if is_right(actual) else 'WRONG'}: {what} is {actual}", flush=True)
    return is_right(actual)


def holds_its_kernels(extension, label):
    return check(f"Total of {label}", extension.figure(label, "Total"),
                 lambda total: total >= 0.98 * CALLS * KERNEL_MS)


def capture():
    """PyTorch raises an error if the capture is ruined. Ranges wait before it and after it."""
    extension = Extension()
    extension.launch("eager")
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        extension.launch("captured")
        other_thread = threading.Thread(target=extension.library.bystander)
        other_thread.start()
        other_thread.join()
    extension.library.replay(ctypes.CFUNCTYPE(None)(graph.replay))
    torch.cuda.synchronize()
    results = [holds_its_kernels(extension, "eager"), holds_its_kernels(extension, "replay")]
    for label, count in {"eager": CALLS, "captured": 0, "replay": CALLS}.items():
        if IS_TRACED:
            results.append(check(f"Kernels of {label}", extension.figure(label, "Kernels"),
                                 lambda kernels: kernels == count))
    return all(results)


def profiler():
    """A profiler that has to give way may lack its kernels, but must not show a wrong number."""
    is_prof_first = os.environ["FIRST"] == "prof"
    extension = Extension() if is_prof_first else None
    with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CUDA]) as profile:
        extension = extension or Extension()
        extension.launch("eager")
        torch.cuda.synchronize()
    theirs = sum(event.count for event in profile.key_averages() if "spin" in event.key)
    ours = extension.figure("eager", "Kernels")
    print(f"measured: of {CALLS} kernels, torch.profiler has {theirs} and prof has {ours:g}")
    may_lack_kernels = IS_TRACED and is_prof_first
    return all([
        holds_its_kernels(extension, "eager"),
        check("Kernels of eager", ours, lambda count: count in (CALLS, NOT_EXACT)),
        check("torch.profiler's count", theirs,
              lambda count: count == CALLS or (may_lack_kernels and count == 0))])


if not torch.cuda.is_available():
    print("this PyTorch cannot use the GPU")
    sys.exit(SKIPPED)
torch.cuda.synchronize()  # CUDA is running before the extension is loaded
sys.exit(0 if {"capture": capture, "profiler": profiler}[os.environ["PART"]]() else 1)
