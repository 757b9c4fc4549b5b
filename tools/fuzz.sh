#!/usr/bin/env bash
# usage: fuzz.sh FOLDER [LIBFUZZER OPTION...]
# Fuzzes prof's profile reader, starting from the saved samples. Use it through tools/dev fuzz.
set -euo pipefail
root=$(readlink -f "$(dirname "$0")/..")
folder=$1
mkdir -p "$folder/corpus"
clang -g -O1 -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all -D_GNU_SOURCE \
  -DPROF_SANITIZED -I"$root/runtime" -I"$root/tools/prof" -o "$folder/fuzz_reader" \
  "$root/test/tools/Inputs/fuzz_reader.c" "$root"/tools/prof/{cli,*reader,fields,flame,redact,view}.c \
  "$root"/runtime/{base,profile,report}/*.c -ljansson -lm
"$folder/fuzz_reader" -artifact_prefix="$folder/" "${@:2}" "$folder/corpus" "$root/test/profiles"
