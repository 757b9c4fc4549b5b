"""The samples of workers join those of the opener, under its callers."""
# REQUIRES: newest, symbolizer
# RUN: %in-new-folder profrewrite gcc -g -fopenmp %S/Inputs/sampled.c -o gcc %libgomp
# RUN: %clang %plugin -g -fopenmp %S/Inputs/sampled.c -o clang && %python %s

from runs import run
from samples import stacks

for program in ("./gcc", "./clang"):
    run(program, PROF_SAMPLE="1", PROF_OUTPUT="run.json")
    burning = {stack.split(";burn")[0] for stack in stacks("run.json") if ";burn" in stack}
    assert len(burning) == 1, burning
    path = burning.pop()
    assert path.startswith("main;phase;") and "(profiler)" not in path, path
    assert sum(ns for stack, ns in stacks("run.json").items() if ";burn" in stack) > 210e6
