"""prof run --heap gives exact figures, over any allocator."""
# REQUIRES: jemalloc
# RUN: %in-new-folder %clangxx -std=c++17 %plugin %S/Inputs/allocates.cpp -o app
# RUN: %clangxx -std=c++17 %plugin %S/Inputs/allocates.cpp -l:libjemalloc.so.2 -o linked
# RUN: %clangxx -std=c++17 %plugin %S/Inputs/allocates.cpp -shared -fPIC -o liballocates.so
# RUN: %clang %S/Inputs/loads_late.c -o late
# RUN: echo 'int main(void) { return 0; }' | %clang -fsanitize=address -x c - -o sanitized
# RUN: %python %s

from runs import run
from unedited import profiled, stacks


def figures(row):
    return (row["work"]["host_allocations"], row["work"]["host_allocated_bytes"],
            row["host_peak"]["max_bytes"])


for command, variables in (("./app", {}), ("./linked", {}), ("./late", {}),
                           ("./app", {"LD_PRELOAD": "libjemalloc.so.2"}),
                           ("./app", {"PROF_TRACE": "trace.json", "PROF_FLUSH": "0.01"})):
    result = profiled("--heap", command, **variables)
    assert figures(result.rows["family"]) == (7, 2120, 600)
    assert figures(result.rows["grows"]) == (4, 9001, 5001)
    assert figures(result.rows["operators"]) == (4, 3264, 2000)
    assert figures(result.rows["churns"])[:2] == (80000, 80000 * 516)
    assert stacks(result.path, "hostalloc")["allocate_all;grows"] == 9001
    assert "Mallocs" in result.stderr and not result.warnings

assert "give the program ranges" in profiled("--heap", "sh", "-c", "echo").stderr
assert "the heap gave out" in run("prof", "run", "--heap", "--", "sh", "-c", "kill $$",
                                  status=143).stderr
result = profiled("--heap", "./sanitized")
assert len(result.warnings) == 1 and "has a malloc of its own" in result.warnings[0]
assert "Mallocs" not in profiled("--sample", "./app").stderr
