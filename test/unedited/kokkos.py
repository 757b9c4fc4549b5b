"""prof run --kokkos, with the real Kokkos."""
# REQUIRES: kokkos
# RUN: %in-new-folder g++ -w %S/Inputs/kokkos.cpp %kokkos -o app && %python %s

import re

from runs import run
from unedited import profiled, stacks

result = profiled("--kokkos", "./app")
tree = stacks(result.path)
assert tree["solve;fill"] + tree["solve;sum"] + tree["solve;scan"] == int(result.stdout) == 21
assert tree["solve;Kokkos::deep_copy Host to Host"] == 7 and result.counts["Kokkos::fence"] >= 1
assert stacks(result.path, "bytes copied") == {"solve;Kokkos::deep_copy Host to Host": 7 * 8000}
assert stacks(result.path, "bytes allocated in Host")["setup"] == 16000
assert result.rows["setup"]["work"]["host_allocated_bytes"] == 16000
assert len(result.warnings) == 1 and "has no begin" in result.warnings[0]

# The same memory is not counted again.
result = profiled("--kokkos --heap", "./app")
assert 16000 < result.rows["setup"]["work"]["host_allocated_bytes"] < 32000

assert re.match("--kokkos found no kernel", *profiled("--kokkos", "true").warnings)
assert "only one" in run("prof", "run", "--kokkos", "--", "./app", status=2,
                         KOKKOS_PROFILE_LIBRARY="/opt/kp_timer.so").stderr
