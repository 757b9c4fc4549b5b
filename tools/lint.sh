#!/usr/bin/env bash
# Runs every linter over the source and the tests. Use it through tools/dev lint.
set -euo pipefail
# shellcheck source=tools/packages.sh
source tools/packages.sh

failed=()
check() {
  echo "lint: $1"
  "${@:2}" || failed+=("$1")
}

# Runs a command on the project's files that match the patterns before the --.
on_files() {
  local patterns=()
  while [[ $1 != -- ]]; do
    patterns+=("$1")
    shift
  done
  git ls-files -z --cached --others --exclude-standard -- "${patterns[@]}" | xargs -0 "${@:2}"
}

cuda=$(sed -n 's/^CUDA_FOLDER:PATH=//p' build/CMakeCache.txt)
without_cuda=()
if [[ ! -d $cuda ]]; then
  echo "lint: skipping the GPU files, for want of a CUDA toolkit"
  [[ -z ${CI:-} ]]
  without_cuda=(':!test/gpu' ':!runtime/modules/cupti')
fi

# The files before the -- get the compiler flags after it.
tidy() {
  local patterns=()
  while [[ $1 != -- ]]; do
    patterns+=("$1")
    shift
  done
  on_files "${patterns[@]}" "${without_cuda[@]}" -- -P "$(nproc)" -I {} \
    "clang-tidy-$LINT_CLANG_VERSION" --quiet {} "$@" -D_GNU_SOURCE -Iinclude -Iruntime -Iplugin -Itools/prof \
    -Itools/profrewrite -DPROF_VERSION='""' -DCLANG_VERSION='""' -DCLANG_RESOURCE_FOLDER='""' \
    -DSEARCH_FOLDER='""' -DUNNUMBERED_FOLDER='""' \
    -Itest/support -isystem test/plugin/Inputs/system -isystem "$cuda/include" \
    -DBUILT_WITH_TOOLKIT='""' -isystem /usr/include/trilinos \
    -isystem /usr/share/duktape -isystem "$(mpicc --showme:incdirs | cut -d' ' -f1)" \
    -isystem "/usr/lib/llvm-$LINT_CLANG_VERSION/include" 2>&1 |
    sed '/warnings\? generated/d'
}

lint_page() { (cd page && npm ci --silent --no-audit --no-fund && npm run --silent lint); }

check clang-format on_files '*.c' '*.h' '*.cpp' '*.cu' -- \
  "clang-format-$LINT_CLANG_VERSION" --dry-run -Werror
check layers python3 tools/check_layers.py runtime
check shellcheck on_files '*.sh' tools/dev .ci/run -- shellcheck -x
check flake8 on_files '*.py' '*.cfg' -- flake8
check mypy on_files '*.py' ':!test' -- mypy --strict
check "eslint and tsc" lint_page
check "clang-tidy on C" tidy '*.c' -- -std=gnu11 -Wall -Wextra -DUNIT_FOLDER='"."'
# The benchmark's workload needs Eigen and fmt, which only the benchmark installs.
check "clang-tidy on C++" tidy '*.cpp' ':!test' ':!tools/bench/templates.cpp' -- -std=c++17 -Wall -Wextra
check "clang-tidy on C++ tests" tidy 'test/*.cpp' -- -std=c++20 -Wall -Wextra

if ((${#failed[@]})); then
  printf 'lint failed: %s\n' "${failed[@]}" >&2
  exit 1
fi
