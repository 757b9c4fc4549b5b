"""A jump, a cancellation or a fork leaves nothing of the runtime's held."""
# RUN: %in-new-folder %clang %plugin -O1 -pthread %S/Inputs/jumps.c -o jumps %link
# RUN: %clang %plugin -pthread -fno-builtin %S/Inputs/forking_allocator.c -o %t/allocator
# RUN: %python %s

from pathlib import Path

from runs import run

for way in ("jump", "cancel", "fork", "callback-jump", "callback-exit"):
    run("./jumps", way, PROF_STEP="step", PROF_SCHEDULE="wait=1,active=3", PROF_REPORT="none")

run("./allocator", PROF_TRACE="trace.json", PROF_FLUSH="1", PROF_OUTPUT="run.json",
    PROF_SAMPLE="1", PROF_LISTEN="1")
(child_trace,) = Path().glob("trace.p*.json")
assert '"work"' in child_trace.read_text() and '"unlock"' in child_trace.read_text()
