#!/usr/bin/env bash
# usage: googletest.sh FOLDER PLUGIN_FLAG LEVEL:SAMPLES...
set -euo pipefail
folder=$1 plugin=$2
shift 2
root=/usr/src/googletest/googletest
mkdir -p "$folder"

for run in "$@"; do
  level=${run%:*} samples=${run#*:}
  sources=("$root/src/gtest-all.cc" "$root/samples/sample${samples}_unittest.cc")
  [[ $samples == 1-8 ]] && sources=("$root"/src/gtest{-all,_main}.cc
    "$root"/samples/sample{1,2,4}.cc "$root"/samples/sample[1-8]_unittest.cc)
  python3 -m oracle "$folder" "$plugin" clang++ "$level" -w -I"$root" -I"$root/include" \
    "${sources[@]}" -pthread -- --gtest_print_time=0
done
