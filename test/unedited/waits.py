"""Which ranges wait for the simulated device, and that they get their kernels."""
# REQUIRES: cuda
# RUN: %in-new-folder export LD_LIBRARY_PATH=%build/test/simulator:%build/test/simulator/cupti
# RUN: %clang %nvtx %S/Inputs/launches.c -L%build/test/simulator -lcuda -o plain
# RUN: %clang %plugin %arg-calls=cuLaunchKernel %nvtx %S/Inputs/launches.c \
# RUN:   -L%build/test/simulator -lcuda -o calls && %python %s

from unedited import profiled

for options, command, label, waits in (("--nvtx", ["./plain", "nvtx"], "nvtx", False),
                                       ("", ["./calls"], "cuLaunchKernel", False),
                                       ("--kokkos", ["./plain"], "kokkos", True)):
    result = profiled(options, *command, PROF_GPU="1")
    assert ("2 begins and ends waited" in result.stderr) == ("waited" in result.stderr) == waits
    assert result.rows[label]["work"]["kernels"] == 1
    assert "2 begins and ends waited" in profiled(options, *command, PROF_SYNC="device").stderr
    assert "waited" not in profiled(options, *command, PROF_SYNC="none").stderr
