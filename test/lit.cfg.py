"""Run by ctest, once for each Clang, with the parameters that test/CMakeLists.txt gives."""

import glob
import os
import platform
import shlex
import shutil
import sys

import lit.formats

config, lit_config = globals()["config"], globals()["lit_config"]
build, version = lit_config.params["build"], lit_config.params["clang_version"]
prefix = lit_config.params["clang_prefix"]
source = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
is_thorough = bool(os.environ.get("PROFREWRITE_THOROUGH"))

config.name = f"clang-{version}"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".c", ".cpp", ".cu", ".test"]
config.test_source_root = f"{source}/test"
config.test_exec_root = f"{build}/test/clang-{version}"
config.excludes = ["support", "unit", "Inputs", "duktape", "simulator",
                   *map(os.path.basename, glob.glob(f"{source}/test/*/*.inc.*"))]
config.available_features.add(f"clang-{version}")
# These test nothing of the plugin, so they run with the newest Clang alone.
if not lit_config.params.get("sanitized"):
    config.excludes += ["tools", "metrics", "long_runs", "releases", "sampling", "endings",
                        "unedited"]


def prepend(variable, *folders):
    config.environment[variable] = os.pathsep.join(
        filter(None, [*folders, config.environment.get(variable)]))


def offer(feature, is_present, package):
    """A test that lacks its package is skipped aloud; under CI that is a failure."""
    if is_present:
        config.available_features.add(feature)
    elif os.environ.get("CI"):
        lit_config.fatal(f"{package} is missing")
    else:
        lit_config.warning(f"skipping the tests that need {package}")


openmp = [os.path.dirname(path) for path in glob.glob("/usr/lib/llvm-*/lib/libomp.so")]
nvcc = shutil.which("nvcc", path=f"{os.environ['PATH']}:/usr/local/cuda/bin")
cuda = lit_config.params["cuda"].replace("CUDA_FOLDER-NOTFOUND", "")
config.build_folder, config.cuda_folder = build, cuda

offer("openmp", openmp, "libomp-dev")
offer("cuda", nvcc and os.path.isdir(f"{build}/test/gpu/simulator"),
      "the CUDA toolkit, 12.8 or later")
offer("linker-wrapper", os.path.exists(f"{prefix}/bin/clang-linker-wrapper"),
      f"clang-tools-{version}")
offer("opencl", glob.glob("/etc/OpenCL/vendors/pocl*") and os.path.exists("/usr/include/CL/cl.h"),
      "pocl-opencl-icd and ocl-icd-opencl-dev")
offer("prof", os.path.exists(f"{build}/bin/prof") and shutil.which("jq"), "libjansson-dev and jq")
offer("symbolizer", os.path.exists(f"{build}/bin/prof-symbolize"), "libdw-dev")
offer("flamegraph", os.path.exists("/usr/share/perl5/Devel/NYTProf/flamegraph.pl"),
      "libdevel-nytprof-perl")
offer("browser", shutil.which("chromium") and shutil.which("chromedriver")
      and os.path.exists("/usr/lib/python3/dist-packages/selenium"),
      "chromium, chromium-driver and python3-selenium")
offer("firefox", shutil.which("firefox-esr") and shutil.which("node")
      and os.path.exists(f"{source}/test/support/npm/node_modules/puppeteer-core"),
      "firefox-esr and puppeteer-core (npm ci, in test/support/npm)")
offer("speedscope", os.path.exists(f"{source}/test/support/npm/node_modules/speedscope"),
      "speedscope (npm ci, in test/support/npm)")
offer("mpi", shutil.which("mpicc") and shutil.which("mpirun"), "openmpi-bin and libopenmpi-dev")
offer("duktape", os.path.exists("/usr/share/duktape/duktape.c"), "duktape-dev")
offer("kokkos", os.path.exists("/usr/include/trilinos/Kokkos_Core.hpp"), "libtrilinos-kokkos-dev")
offer("jemalloc", glob.glob("/usr/lib/*/libjemalloc.so.2"), "libjemalloc2")
offer("valgrind", shutil.which("valgrind"), "valgrind")
offer("googletest", os.path.exists("/usr/src/googletest"), "googletest")
offer("csmith", shutil.which("csmith") and os.path.exists("/usr/include/csmith"),
      "csmith and libcsmith-dev")
offer("meson", shutil.which("meson"), "meson")
offer("autoconf", shutil.which("autoconf") and shutil.which("automake"), "autoconf and automake")
offer("gdb", shutil.which("gdb"), "gdb")
offer("oldest-clang", os.path.exists("/usr/lib/llvm-14/bin/clang"), "clang-14")

# Oldest first. The compilers are bin/x86_64-conda-linux-gnu-gcc and -g++, and their glibc is 2.28.
other_gccs = [f"{source}/build-toolchains/gcc-{number}"
              for number in (range(9, 17) if is_thorough else (9, 16))]
if platform.machine() == "x86_64":
    offer("m32", os.path.exists("/usr/lib32/crt1.o")
          and glob.glob("/usr/lib/gcc/x86_64-linux-gnu/*/32/libgcc.a"),
          "gcc-multilib")
    offer("other-gccs", all(os.path.exists(f"{gcc}/conda-meta/complete") for gcc in other_gccs),
          "conda-forge's gcc, which tools/dev test installs if there is micromamba")
    offer("aarch64", os.path.exists(f"{source}/build-toolchains/aarch64/conda-meta/complete")
          and shutil.which("qemu-aarch64"), "qemu-user and conda-forge's cross compiler")

prepend("PATH", f"{build}/bin", f"{prefix}/bin", f"{prefix}/libexec/llvm",
        *([os.path.dirname(nvcc)] if nvcc else []))
prepend("CPATH", f"{build}/include", f"{source}/test/support")
prepend("LIBRARY_PATH", f"{build}/lib", *openmp)
prepend("PYTHONPATH", f"{source}/test/support")
config.environment["LD_RUN_PATH"] = f"{build}/lib"
config.environment["SANITIZED_RUNTIMES"] = lit_config.params.get("sanitized", "")
# The runtime never calls malloc, so a leak would be that of a test program or of its libraries.
config.environment["ASAN_OPTIONS"] = "detect_leaks=0"
config.environment["PYTHONDONTWRITEBYTECODE"] = "1"

if is_thorough:
    config.available_features.add("thorough")
    config.environment["PROFREWRITE_THOROUGH"] = "1"
    offer("other-cuptis", len(glob.glob(f"{source}/build-cupti/*/lib/libcupti.so")) == 2,
          "conda-forge's CUPTI, which tools/dev test installs if there is micromamba")
plugin = shlex.quote(f"-fplugin={build}/lib/libprofrewrite.so")
config.recursiveExpansionLimit = 4
config.substitutions += [
    ("%clang-cuda", "clang++ --cuda-path=%cuda --offload-arch=sm_80 -Wno-unknown-cuda-version"),
    ("%nvcc", "nvcc -ccbin clang++ -allow-unsupported-compiler"),
    ("%other-gccs", shlex.join(other_gccs)),
    ("%csmith-programs", "200" if is_thorough else "8"),
    ("%googletest-runs", " ".join(f"{level}:{samples}" for level in ("-O0", "-O2")
                                  for samples in ("1-8", 9, 10)) if is_thorough else "-O0:1-8"),
    ("%page-checks", "" if is_thorough else
     "'odd labels|overhead|whole run|many ranks|many kernels|samples with|under recursion|reload'"),
    ("%check-case", "%python %support/check_case.py %s %t %clang %plugin"
                    " -Wno-unused-command-line-argument -Wl,-rpath,%build/lib"),
    ("%clangxx", "clang++"),
    ("%clang", "clang"),
    ("%plugin", plugin),
    ("%arg", "-fplugin-arg-profrewrite"),
    ("%link", shlex.join(["-lprofrt", f"-Wl,-rpath,{build}/lib"])),
    ("%labels", "%python %support/labels.py"),
    ("%ending", "%python %support/ending.py"),
    ("%python", shlex.quote(sys.executable)),
    ("%support", shlex.quote(f"{source}/test/support")),
    ("%source", shlex.quote(source)),
    ("%build", shlex.quote(build)),
    ("%cuda", shlex.quote(cuda)),
    ("%version", version),
]
