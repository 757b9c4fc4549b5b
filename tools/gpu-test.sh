#!/usr/bin/env bash
# The hardware suite. Use it through tools/dev gpu-test.
#
#   gpu-test.sh prepare FOLDER BUILD [NAME...]   builds the scenarios, or those that are named;
#                                                needs Clang and the CUDA toolkit
#   gpu-test.sh run FOLDER [RESULTS]             runs them; needs only a GPU
#
# A scenario is a program that exits 0 if all is well, or 77 if a tool that it needs is missing.
# A line that begins with "WRONG: " fails it too, and one with "measured: " goes into the summary.
# These comments in its source tell how to treat it:
#
#   ENV: NAME=VALUE...   one run, with these variables
#   FLAGS: ...           more flags for the compiler
#   SLOW                 it gets a longer time limit, and runs after the others
#   ALSO-BY-LAUNCHER     it is built a second time, by profrewrite over gcc
set -euo pipefail
shopt -s nullglob
root=$(readlink -f "$(dirname "$0")/..")
mkdir -p "$2"
folder=$(readlink -f "$2")
SKIPPED=77

# The whole run ends within this many seconds, whatever hangs.
budget=${GPU_TEST_SECONDS:-440}
quick_limit=$((budget / 20)) slow_limit=$((budget / 4))

directive() { sed -En "s,^(//|#) $1(: |$),,p" "$2"; }
has_directive() { grep -Eq "^(//|#) $1$" "$2"; }

# build_program SOURCE NAME plugin|launcher
build_program() {
  local source=$1 name=$2 compiler extra_flags
  local plugin=("-fplugin=$build/lib/libprofrewrite.so" -fplugin-arg-profrewrite-link=explicit)
  local launcher=("$build/bin/profrewrite" --link=explicit)
  local nvcc=("$cuda/bin/nvcc" -arch=sm_75 -std=c++17)
  local libraries=(-lprofrt -lpthread "-L$cuda/lib64/stubs" -lcuda)
  case ${source##*.},$3 in
  c,plugin) compiler=(clang "${plugin[@]}") ;;
  c,launcher) compiler=("${launcher[@]}" gcc) ;;
  cu,plugin)
    compiler=("${nvcc[@]}" -ccbin clang++ -allow-unsupported-compiler "${plugin[@]/#/-Xcompiler=}")
    ;;
  cu,launcher) compiler=("${launcher[@]}" "${nvcc[@]}") ;;
  esac
  # cudart must be the one to load the driver.
  [[ $source != *.cu ]] || libraries=(-lprofrt)
  read -ra extra_flags <<<"$(directive FLAGS "$source")"
  "${compiler[@]}" -O2 "-I$build/include" "-I$root/test/support" "-I$cuda/include" "-L$build/lib" \
    "-L$cuda/lib64" "$source" -o "$folder/$name" "${extra_flags[@]}" "${libraries[@]}"
}

# NAME.quick or NAME.slow gets a line for each run.
list_runs() {
  local pace=quick
  ! has_directive SLOW "$1" || pace=slow
  directive ENV "$1" >"$folder/$2.$pace"
}

prepare_scenario() {
  local source=$1 name=$2
  list_runs "$source" "$name"
  if [[ $source == *.py ]]; then
    install "$source" "$folder/$name"
  else
    build_program "$source" "$name" plugin
  fi
  has_directive ALSO-BY-LAUNCHER "$source" || return 0
  list_runs "$source" "${name}_by_launcher"
  [[ ! -x $build/bin/profrewrite ]] || build_program "$source" "${name}_by_launcher" launcher
}

prepare() {
  local source name
  build=$(readlink -f "$1")
  cuda=$(sed -n 's/^CUDA_FOLDER:PATH=//p' "$build/CMakeCache.txt")
  if [[ ! -f $build/lib/libprofcupti.so ]]; then
    echo "error: the hardware suite needs a CUDA toolkit with CUPTI, and none was found" >&2
    exit 1
  fi
  rm -rf "$folder"/*.{quick,slow} "$folder"/{runs,cupti}
  mkdir "$folder/cupti"
  cp "$build"/lib/{libprofrt.so.1,libprofcupti.so} "$folder"
  for source in "$cuda"/{lib,lib64,extras/CUPTI/lib64}/libcupti.so.[0-9][0-9]; do
    cp "$source" "$folder/cupti"
  done
  for source in "$root"/test/gpu/scenarios/*.{c,cu,py} "$root/test/gpu/metrics/Inputs/scenario.c"; do
    name=$(basename "${source%.*}")
    [[ $name != scenario ]] || name=metrics
    [[ $# -gt 1 && " probe ${*:2} " != *" $name "* ]] || prepare_scenario "$source" "$name"
  done
}

require_gpu() {
  local reason
  reason=$(timeout -k 2 "$slow_limit" "$folder/probe" 2>&1) && return
  if [[ $reason == *"no device"* || $reason == *"libcuda.so.1: cannot open"* ]]; then
    echo "There is no GPU, or no CUDA driver, on this machine."
    exit $SKIPPED
  fi
  echo "error: the hardware suite cannot start: $reason" >&2
  exit 1
}

# Where cuBLAS and CUPTI may be: a toolkit, pip's packages, and last the CUPTI that was carried.
library_folders() {
  local each packages
  packages=$(timeout 10 python3 -c 'import site; print(site.getsitepackages()[0])' 2>/dev/null) || :
  for each in "${CUDA_HOME:-/usr/local/cuda}"/{lib64,extras/CUPTI/lib64} \
    "$packages"/nvidia/*/lib "$folder/cupti"; do
    [[ ! -d $each ]] || printf ':%s' "$each"
  done
}

loaded_cupti() {
  PROF_GPU=1 timeout -k 2 "$quick_limit" "$folder/probe" 2>&1 | sed -n 's/^CUPTI: //p' | grep . ||
    echo none
}

describe_machine() {
  uname -srm
  timeout 10 nvidia-smi --query-gpu=name,driver_version --format=csv,noheader 2>/dev/null || :
  echo "CUPTI that the profiler finds by itself: $(loaded_cupti)"
  echo "CUPTI that the scenarios use: $(LD_LIBRARY_PATH=$wide_path loaded_cupti)"
}

# run_once NAME LIMIT PLACE [SETTING...]: sets `outcome`, and leaves the run's files in PLACE.
run_once() {
  local program=$folder/$1 limit=$2 place=$3 path=$wide_path status=0
  mkdir -p "$place"
  : >"$place/output.txt"
  ((limit <= budget - SECONDS)) || limit=$((budget - SECONDS))
  if [[ ! -x $program ]]; then
    outcome="SKIP (it was not built)"
    return
  elif ((limit <= 0)); then
    outcome="FAIL (no time was left to run it)"
    return
  fi
  # Python's packages bring libraries of their own, which others must not displace.
  [[ $(head -c2 "$program") != '#!' ]] || path=$LD_LIBRARY_PATH
  (cd "$place" && LD_LIBRARY_PATH=$path PROF_OUTPUT=profile.json GPU_TEST_GOES_ON=1 \
    timeout -k 2 "$limit" env "${@:4}" "$program" || exit) </dev/null &>"$place/output.txt" ||
    status=$?
  if grep -q '^WRONG: ' "$place/output.txt" && ((status <= 1)); then
    outcome="FAIL (a wrong figure)"
  elif ((status == 0)); then
    outcome=PASS
  elif ((status == SKIPPED)) || { ((status == 127)) && grep -q 'No such file' "$place/output.txt"; }; then
    outcome="SKIP ($(tail -n1 "$place/output.txt"))"
  elif ((status == 124)); then
    outcome="FAIL (not done after $limit s)"
  else
    outcome="FAIL (status $status)"
  fi
}

run_all() {
  local list name limit settings number place outcome
  local -A counts=([PASS]=0 [FAIL]=0 [SKIP]=0)
  describe_machine
  for list in "$folder"/*.quick "$folder"/*.slow; do
    name=$(basename "${list%.*}") limit=$quick_limit number=0
    [[ $list == *.quick ]] || limit=$slow_limit
    while read -ra settings; do
      place=$folder/runs/$name.$((++number))
      run_once "$name" "$limit" "$place" "${settings[@]}"
      ((++counts[${outcome%% *}]))
      echo "$outcome $name.$number ${settings[*]}"
      grep -aE '^(WRONG|measured|prof): ' "$place/output.txt" | sed -n '1,12s/^/    /p' || :
      [[ $outcome != "FAIL (status"* ]] || tail -n5 "$place/output.txt" | sed 's/^/    /'
    done <"$list"
  done
  echo "${counts[PASS]} passed, ${counts[FAIL]} failed, ${counts[SKIP]} skipped, in $SECONDS s"
  ((counts[FAIL] == 0))
}

keep_results() {
  tar -czf "$results/runs.tar.gz" -C "$folder" runs
  echo "The summary, and every run's output and profile: $results/{summary.txt,runs.tar.gz}"
}

run() {
  results=${1:-$folder}
  unset "${!PROF_@}"
  export LD_LIBRARY_PATH=$folder${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
  PATH+=:${CUDA_HOME:-/usr/local/cuda}/bin
  require_gpu
  wide_path=$LD_LIBRARY_PATH$(library_folders)
  rm -rf "$folder/runs"
  mkdir -p "$folder/runs" "$results"
  trap keep_results EXIT
  run_all | tee "$results/summary.txt"
}

"$1" "${@:3}"
