"""A pattern that has matched in no file is named once, at exit, and never by the compiler."""
# RUN: %in-new-folder %python %s %compilers

import sys
from pathlib import Path

from compilers import compile_with
from runs import run
from unedited import warnings

Path("main.c").write_text("int work(void);\nint main(void) { return work(); }\n")
Path("work.c").write_text("int work(void) { return 0; }\nvoid idle(void) {}\n")


def said(way, arguments, **variables):
    assert not compile_with(way, arguments, "main.c", "work.c", "-o", "app").stderr
    return warnings(run("./app", **variables).stderr)


for way in sys.argv[1:]:
    assert said(way, ["functions=work", "files=main.c", "count=w*", "calls=work"]) == []
    wrong = ["calls=MPI_*", "count=Work", "files=src/*", "functions=wor"]
    lines = sorted(said(way, [*wrong, "functions=work"]))
    assert [line.split(" matched nothing; it must match")[0] for line in lines] == wrong, lines
    assert len(said(way, ["functions=wor"])) == 1
    assert warnings(run("./app", PROF_ENABLE="0").stderr) == []
    assert "did not run" in said(way, ["functions=idle"])[0]
    assert said(way, ["functions=wor", "link=explicit"]) == []
