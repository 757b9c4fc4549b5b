"""Compiles with the plugin or through the launcher, as a test's command line names them."""

from pathlib import Path

from runs import run


def compile_with(way, arguments, source, *flags):
    is_cxx = Path(source).suffix == ".cpp"
    if way == "launcher":
        command = ["profrewrite", *(f"--{each}" for each in arguments), "g++" if is_cxx else "gcc"]
    else:
        command = ["clang++" if is_cxx else "clang", way,
                   *(f"-fplugin-arg-profrewrite-{each}" for each in arguments)]
    return run(*command, source, *flags)
