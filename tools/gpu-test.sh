#!/usr/bin/env bash
# The hardware suite. Use it through tools/dev gpu-test.
#
#   gpu-test.sh prepare FOLDER BUILD   builds the programs; needs Clang and the CUDA toolkit
#   gpu-test.sh run FOLDER             runs them; needs only a GPU
set -euo pipefail
root=$(readlink -f "$(dirname "$0")/..")
folder=$2
SKIPPED=77

prepare() {
  local build source name
  build=$(readlink -f "$1")
  local cuda plugin=("-fplugin=$build/lib/libprofrewrite.so" -fplugin-arg-profrewrite-link=explicit)
  cuda=$(sed -n 's/^CUDA_FOLDER:PATH=//p' "$build/CMakeCache.txt")
  if [[ ! -f $build/lib/libprofcupti.so ]]; then
    echo "error: the hardware suite needs a CUDA toolkit with CUPTI, and none was found" >&2
    exit 1
  fi
  local flags=(-O2 "-I$build/include" "-I$root/test/support" "-I$cuda/include" "-L$build/lib")
  mkdir -p "$folder"
  cp "$build"/lib/{libprofrt.so.1,libprofcupti.so} "$folder"

  for source in "$root"/test/gpu/scenarios/*.c{,u} "$root/test/gpu/metrics/Inputs/scenario.c"; do
    name=$(basename "${source%.*}")
    [[ $name != scenario ]] || name=metrics
    sed -n 's|^// ENV: ||p' "$source" >"$folder/$name.runs"
    if [[ $source == *.cu ]]; then
      "$cuda/bin/nvcc" -ccbin clang++ -allow-unsupported-compiler -arch=sm_75 "${flags[@]}" \
        "${plugin[@]/#/-Xcompiler=}" "$source" -o "$folder/$name" -lprofrt
    else
      clang "${flags[@]}" "${plugin[@]}" "$source" -o "$folder/$name" -pthread -lprofrt \
        "-L$cuda/lib64/stubs" -lcuda
    fi
  done
}

run() {
  local program settings status passed=0 failed=0 skipped=0
  export LD_LIBRARY_PATH=$folder${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
  local reason
  if ! reason=$("$folder/probe" 2>&1); then
    if [[ $reason == "no device" || $reason == *"libcuda.so.1: cannot open"* ]]; then
      echo "There is no GPU, or no CUDA driver, on this machine."
      exit $SKIPPED
    fi
    echo "error: the hardware suite cannot start: $reason" >&2
    exit 1
  fi
  for program in "$folder"/*.runs; do
    program=${program%.runs}
    [[ -x $program ]] || continue
    while read -ra settings; do
      status=0
      env "${settings[@]}" timeout 25 "$program" </dev/null 2>"$folder/stderr" || status=$?
      case $status in
      0) echo -n PASS && passed=$((passed + 1)) ;;
      "$SKIPPED") cat "$folder/stderr" && echo -n SKIP && skipped=$((skipped + 1)) ;;
      *) cat "$folder/stderr" && echo -n "FAIL (status $status)" && failed=$((failed + 1)) ;;
      esac
      echo " $(basename "$program") ${settings[*]}"
    done <"$program.runs"
  done
  echo "$passed passed, $failed failed, $skipped skipped"
  ((failed == 0))
}

"$1" "${@:3}"
