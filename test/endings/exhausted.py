"""There is a report when the program has used up its descriptors, memory or mappings, or the
loader's static thread-local storage, and threads cost it little of either."""
# RUN: %in-new-folder %clang %plugin -pthread %S/Inputs/greedy.c -o greedy %link
# RUN: %clang -DPROF_DISABLE -pthread %S/Inputs/greedy.c -o %t/plain
# RUN: %clang %S/Inputs/host.c -o %t/host
# RUN: %clang %plugin -shared -fPIC %S/../cases/marked_library.inc.c -o %t/marked.so
# RUN: echo '__thread char used[8]; char *get(void) { return used; }' | \
# RUN:   %clang -x c - -shared -fPIC -ftls-model=initial-exec -o %t/storage.so
# RUN: %python %s

import shutil
from pathlib import Path

import ranges
from runs import load, run, saved_counts

result = run("./greedy", "descriptors", PROF_OUTPUT="run.json", PROF_SAMPLE="1")
assert "prof: " not in result.stderr and saved_counts("run.json")["take_descriptor"] > 50, result
assert load("run.json")["command"] and Path("log.txt").read_text() == "written at exit"

said = run("./greedy", "no-descriptors", PROF_OUTPUT="none.json").stderr
assert ranges.table(said)["first"].count == 1 and "raise ulimit -n" in said, said
assert "prof: " not in run("./greedy", "four-descriptors", PROF_OUTPUT="four.json").stderr
assert saved_counts("four.json") == {"first": 1}

for way in ("labels", "histograms", "depth"):
    result = run("./greedy", way, PROF_OUTPUT=f"{way}/", PROF_REPORT="table,stats,tree")
    assert result.stderr.count("prof: ") == 1 and "(other)" in result.stderr, result.stderr[:1000]
    assert saved_counts(f"{way}/profile.json")["first"] == 1

# Some systems allow so many that the kernel would run out of memory first.
if int(Path("/proc/sys/vm/max_map_count").read_text()) <= 1 << 20:
    result = run("./greedy", "mappings", PROF_OUTPUT="mappings.json")
    assert "prof: " not in result.stderr, result
    assert saved_counts("early.json") == saved_counts("mappings.json") == {"first": 1}


def cost_of_threads(program, **variables):
    before, after = (list(map(int, line.split()))
                     for line in run(program, "threads", **variables).stdout.splitlines())
    return [(last - first) / 600 for first, last in zip(before, after)]


plain_mappings, plain_bytes = cost_of_threads("./plain")
for variables in ({}, {"PROF_TRACE": "trace.json"}):
    mappings, size = cost_of_threads("./greedy", **variables)
    assert mappings - plain_mappings < 0.25 and size - plain_bytes < 128 << 10, (mappings, size)

libraries = [shutil.copy("storage.so", f"./storage{number}.so") for number in range(300)]
result = run("./host", *libraries, "./marked.so", "./marked.so")
assert ranges.table(result.stderr)["work"].count == 2, result
