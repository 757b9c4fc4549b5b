"""Runs each recipe of docs/build-systems.md on one small project, with gcc and with Clang.

usage: recipes.py PAGE
"""

import os
import re
import shutil
import sys
from pathlib import Path

from runs import load, run

FILES = {
    "main.cpp": 'extern "C" int twice(int);\nint main() { return twice(twice(0)); }\n',
    "twice.c": "#include <prof/markers.h>\nPROF_FUNCTION int twice(int n) { return 2 * n; }\n",
    "Makefile": "CFLAGS = -Werror\napp: main.o twice.o\n\t$(CXX) $^ -o $@\n",
    "Makefile.am": "bin_PROGRAMS = app\napp_SOURCES = main.cpp twice.c\n",
    # The probe takes any message for a failure, and Clang cannot read it.
    "configure.ac": """AC_INIT([app], [1])
AM_INIT_AUTOMAKE([foreign])
AC_PROG_CC
AC_PROG_CXX
AC_LANG_WERROR
AC_COMPILE_IFELSE([AC_LANG_PROGRAM([_Float128 wide;], [return wide > 0;])], [echo yes > answer])
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
""",
    "meson.build": "project('app', 'c', 'cpp', default_options: ['werror=true'])\n"
                   "executable('app', 'main.cpp', 'twice.c')\n",
    "CMakeLists.txt": "cmake_minimum_required(VERSION 3.22)\nproject(app C CXX)\n"
                      "add_executable(app main.cpp twice.c)\n",
}

for variable in "CPATH", "LIBRARY_PATH", "LD_RUN_PATH":
    del os.environ[variable]
recipes = dict(re.findall(r"^## (\w+)\n\n```sh\n(.*?)^```", Path(sys.argv[1]).read_text(),
                          re.MULTILINE | re.DOTALL))
assert list(recipes) == ["Make", "autoconf", "Meson", "CMake"]
Path("project").mkdir()
for name, text in FILES.items():
    Path("project", name).write_text(text)
run("sh", "-c", "cd project && autoreconf --install")

for cc, cxx in ("gcc", "g++"), ("clang", "clang++"):
    for system, recipe in recipes.items():
        folder = shutil.copytree("project", Path(f"{system}-{cc}"), symlinks=True)
        recipe = recipe.replace("gcc", cc).replace("g++", cxx)
        result = run("bash", "-ec", f"cd {folder}\n{recipe}", CC=cc, CXX=cxx)
        assert "warning" not in result.stderr and "profrewrite: " not in result.stdout, result
        run(next(folder.glob("**/app")), PROF_OUTPUT="run.json")
        profile = load("run.json")
        calls = {row["name"]: row["calls"] for row in profile["functions"]}
        assert calls == {"main": 1, "twice": 2}
        assert [(row["label"], row["count"]) for row in profile["ranges"]] == [("twice", 2)]
assert Path("autoconf-gcc/answer").read_text() == "yes\n"
