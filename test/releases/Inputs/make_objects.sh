#!/usr/bin/env bash
# usage: make_objects.sh PREFIX
# Compiles program.cpp, in the current folder, with the plugin and the launcher under PREFIX.
set -euo pipefail
prefix=$1
flags=(-O1 -fPIE "-I$prefix/include" -c program.cpp)
argument=-fplugin-arg-profrewrite
plugin=(clang++ -std=c++20 -DWITH_COROUTINE "-fplugin=$prefix/lib/libprofrewrite.so"
  "$argument-functions=chosen*" "${flags[@]}")
launcher=("$prefix/bin/profrewrite" '--functions=chosen*')

"${plugin[@]}" -o plugin.o
"${plugin[@]}" "$argument-link=explicit" -DWITH_API -o plugin_with_api.o
"${plugin[@]}" "$argument-default=off" "$argument-files=*/absent.c" "$argument-exclude=absent" \
  "$argument-markers="{print,profile} "$argument-verbose" -o plugin_off.o
"${launcher[@]}" g++ "${flags[@]}" -o launcher.o
"${launcher[@]}" --link=explicit g++ -DWITH_API "${flags[@]}" -o launcher_with_api.o
"${launcher[@]}" --default=off '--files=*/absent.c' --exclude=absent --markers={print,profile} \
  --verbose g++ "${flags[@]}" -o launcher_off.o
