"""Python, gcc, OpenMP and an MPI job give profiles with names that their users know."""
# REQUIRES: mpi, duktape
# RUN: %in-new-folder mpicc -O2 -g %source/examples/mpi_heat.c -o heat
# RUN: gcc -O2 -g -fopenmp %S/Inputs/regions.c -o regions && %python %s

import signal
import sys

from runs import load
from samples import functions, sample, total_ms

signal.signal(signal.SIGINT, signal.SIG_DFL)  # a background job inherits SIG_IGN
result = sample(sys.executable, "-c", """
import signal, time
assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
while time.process_time() < 0.4: sum(n * n for n in range(1000000))
""")
assert total_ms(result.path, "_PyEval_EvalFrameDefault") > 200

result = sample("gcc", "-c", "/usr/share/duktape/duktape.c")
assert total_ms(result.path, "toplev::main") > load(result.path)["sampling"]["sampled_ns"] / 2e6

result = sample("./regions", OMP_NUM_THREADS="2")
for region in ("main::omp_region@4", "main::omp_region@6"):
    assert total_ms(result.path, region) > 100

result = sample("mpirun", "-n", 3, "./heat")
assert "degrees" in result.stdout and load(result.path)["ranks"] == [0, 1, 2]
assert functions(result.path)["diffuse"]["self_ns"] and total_ms(result.path, "main")
