# rattler-build build --recipe packaging/conda --output-dir build-conda
context:
  version: "0.1.0"

package:
  name: profrewrite
  version: ${{ version }}

source:
  path: ../..

build:
  number: 0
  string: clang${{ clang_version }}_h${{ hash }}_0
  skip: not linux
  script:
    # The prefix path puts this environment's Clang before any of the system's.
    - >-
      cmake -B build -G Ninja $CMAKE_ARGS -DCMAKE_BUILD_TYPE=Release -DPROFREWRITE_TESTS=OFF
      -DCMAKE_INSTALL_PREFIX="$PREFIX" -DCMAKE_PREFIX_PATH="$PREFIX"
      -DPROFREWRITE_CLANG_VERSIONS=${{ clang_version }} -DCUDA_FOLDER="$(echo "$PREFIX"/targets/*)"
    - cmake --build build --parallel "$CPU_COUNT"
    - cmake --install build --strip

requirements:
  build:
    - ${{ compiler('c') }}
    - ${{ compiler('cxx') }}
    - ${{ stdlib('c') }}
    - cmake >=3.22
    - ninja
  host:
    - clangdev ${{ clang_version }}.*
    - llvmdev ${{ clang_version }}.*
    - elfutils
    - jansson
    # Only their headers are used. CUPTI is loaded if a program asks for it.
    - cuda-version 13.*
    - cuda-crt-dev_${{ target_platform }}
    - cuda-cudart-dev
    - cuda-cupti-dev
    - cuda-nvtx-dev
  run:
    # The plugin serves this Clang, and the launcher reads its headers.
    - clang ${{ clang_version }}.*
    - clangxx ${{ clang_version }}.*
  ignore_run_exports:
    from_package: [cuda-version, cuda-cudart-dev, cuda-cupti-dev, cuda-nvtx-dev]

tests:
  - package_contents:
      files: [lib/libprofcupti.so]
  - files:
      source: [examples/primes.c, test/install/Inputs/busy.c]
    requirements:
      run:
        - gcc
    script:
      - prof --version | grep -F "prof ${{ version }} "
      - clang -fplugin="$PREFIX/lib/libprofrewrite.so" examples/primes.c -o by-plugin
      - ./by-plugin 2>&1 | grep '^cross_out  *1115 '
      - profrewrite gcc examples/primes.c -o by-launcher
      - ./by-launcher 2>&1 | grep '^cross_out  *1115 '
      - gcc -g test/install/Inputs/busy.c -o plain
      - prof run --sample -- ./plain 2>&1 | grep ' main  *busy.c:'

about:
  summary: Profiler of C, C++ and CUDA programs
  license: Apache-2.0 WITH LLVM-exception
  license_file: LICENSE
