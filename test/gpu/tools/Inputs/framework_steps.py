"""usage: framework_steps.py EXTENSION STEP...

Takes the steps in order, with the stand-in for PyTorch and a marked library.
"""

import ctypes
import importlib
import sys

for step in sys.argv[2:]:
    if step == "torch":
        torch = importlib.import_module("torch")
    elif step == "extension":
        extension = ctypes.CDLL(sys.argv[1])
    elif step == "cuda":
        torch.cuda.synchronize()
    elif step == "finalize":
        torch.library.stop_cupti()
    elif step == "print":
        extension.figure_now(b"bystander", b"Count")
    elif step == "range":
        extension.bystander()
    elif step == "capture":
        with torch.cuda.graph(None):
            extension.bystander()
