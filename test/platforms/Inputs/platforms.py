"""Builds the runtime with one of conda-forge's toolchains, and runs programs on its libc."""

import os
from pathlib import Path

import check_case
from runs import run

SOURCE = Path(__file__).parents[3]


class Platform:
    def __init__(self, toolchain, machine="x86_64"):
        self.toolchain, self.machine = Path(toolchain), machine
        self.triple = f"{machine}-conda-linux-gnu"
        self.gcc = self.toolchain / "bin" / f"{self.triple}-gcc"
        self.sysroot = self.toolchain / self.triple / "sysroot"
        self.build = Path(f"build-{self.toolchain.name}").absolute()
        self.prefix = Path("prefix").absolute()
        self.emulator = [] if machine == os.uname().machine else [f"qemu-{machine}"]

    def build_runtime(self, *targets):
        cross = ["-DCMAKE_SYSTEM_NAME=Linux", f"-DCMAKE_SYSTEM_PROCESSOR={self.machine}"]
        run("cmake", "-S", SOURCE, "-B", self.build, "--preset", "runtime", "-G", "Ninja",
            "-DPROFREWRITE_WERROR=ON", *cross * bool(self.emulator),
            CC=str(self.gcc), CXX=str(self.gcc.with_name(f"{self.triple}-g++")))
        run("cmake", "--build", self.build, "--parallel", 2, "--target", *targets, timeout=1200)

    def install(self, host_build):
        """This machine's plugin and commands, with the platform's runtime."""
        self.build_runtime("all")
        run("cmake", "--install", host_build, "--prefix", self.prefix)
        run("cmake", "--install", self.build, "--prefix", self.prefix, CMAKE_INSTALL_ALWAYS="1")
        os.environ["PATH"] = f"{self.prefix}/bin:{os.environ['PATH']}"

    def link_flags(self):
        """A program with these names the toolchain's own loader and libraries."""
        loader, = self.sysroot.glob("lib64/ld-linux-*")
        folders = [self.sysroot / "lib64", *self.toolchain.glob(f"lib/gcc/{self.triple}/*"),
                   self.toolchain / "lib", self.prefix / "lib"]
        return [f"-L{self.prefix}/lib", f"-Wl,--dynamic-linker={loader},--disable-new-dtags",
                *(f"-Wl,-rpath,{folder}" for folder in folders)]

    def clang(self):
        return ["clang", f"--target={self.triple}", f"--sysroot={self.sysroot}", "--ld-path=ld.lld",
                f"--gcc-toolchain={self.toolchain}", "-Wno-unused-command-line-argument"]

    def plugin(self):
        return f"-fplugin={self.prefix}/lib/libprofrewrite.so"

    def check_cases(self, left_out):
        """Checks test/cases/ against their comments, each at its own optimisation level."""
        sources = [source for source in sorted(SOURCE.glob("test/cases/*.c*"))
                   if source.suffix != ".cfg" and ".inc." not in source.name]
        assert set(left_out) < {source.name for source in sources}
        for source in sources:
            if source.name in left_out:
                continue
            print("Case", source.name, flush=True)
            case, folder = PlatformCase(self, source), Path("cases", source.name)
            output = case.expected_output(folder / "plain")
            case.check(folder / "profiled", [], output)
            case.check_modes(folder / "profiled", output, may_sample=not self.emulator)


class PlatformCase(check_case.Case):
    def __init__(self, platform, source):
        super().__init__(source, "clang", [platform.plugin()])
        self.flags += platform.clang()[1:]
        self.link_flags = platform.link_flags() + ["-ldl"] * ("<dlfcn.h>" in self.text)
        self.emulator = platform.emulator
