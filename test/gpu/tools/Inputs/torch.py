"""Stands in for the little of PyTorch that the scenario pytorch.py uses, over framework.c."""

import contextlib
import ctypes
from types import SimpleNamespace

library = ctypes.CDLL("libtorch_cuda.so")
library.begin_capture.restype = ctypes.c_void_p
stream = SimpleNamespace(cuda_stream=None)


@contextlib.contextmanager
def graph(_graph):
    library.synchronize()
    stream.cuda_stream = library.begin_capture()
    yield
    stream.cuda_stream = None
    if library.end_capture():
        raise RuntimeError("the capture was ruined")


@contextlib.contextmanager
def profile(activities):
    library.start_profiler()
    yield SimpleNamespace(key_averages=lambda: [
        SimpleNamespace(key="demo::spin(unsigned long)", count=library.profiled_launches())])


cuda = SimpleNamespace(is_available=lambda: True, synchronize=library.synchronize, graph=graph,
                       current_stream=lambda: stream,
                       CUDAGraph=lambda: SimpleNamespace(replay=lambda: library.launch_graph()))
profiler = SimpleNamespace(profile=profile, ProfilerActivity=SimpleNamespace(CUDA="cuda"))
