#!/usr/bin/env bash
# usage: check_stub.sh RUNTIME LINKER COMPILER...
# Checks the stub that COMPILER puts into an object. The object names the path RUNTIME, where this
# script puts a link. LINKER is the plain compiler, which adds no runtime.
set -euxo pipefail
runtime=$1 linker=$2
compile=("${@:3}" -w -fno-builtin -fPIE -c "$(dirname "$0")/stub_user.c" -o user.o)
real_runtime=$LD_RUN_PATH/libprofrt.so.1
unset LD_RUN_PATH

# Runs a command, whose whole output must match the pattern.
expect() { [[ $("${@:2}" 2>&1) =~ ^$1$ ]]; }
clean='errno=0 calls=0'
table="$clean"$'\n.*\nearly +1 .*\nwork +1 .*'
line=$'[^\n]*\n'

# A static program says why it has no runtime, even where it could open one.
ln -s "$real_runtime" "$runtime"
for use in -UUSES_DLOPEN -DUSES_DLOPEN; do
  "${compile[@]}" -DIS_STATIC "$use"
  for kind in -static -static-pie; do
    "$linker" user.o "$kind" 2>warnings.txt
    expect "prof: this program cannot load the runtime$line$clean" ./a.out
  done
done
"$linker" user.o -static-pie -Wl,--undefined=prof_abi_attach -lprofrt 2>warnings.txt
expect "$table" ./a.out

for level in -O0 -O2; do
  "${compile[@]}" -DUSES_DLOPEN "$level" -g
  # The only reserved name of libc's that it needs is the one behind errno, which the ABI specifies.
  [[ $(nm --undefined-only user.o | grep -o 'U __.*' | grep -v stack_chk) == 'U __errno_location' ]]
  for kind in bfd gold lld; do
    "$linker" user.o "-fuse-ld=$kind"
    expect "$table" ./a.out
  done
done

# The start is quick, since the loader searches no folder for the runtime.
LD_DEBUG=libs ./a.out >loader.txt 2>&1
not grep 'find library=libprofrt' loader.txt

# A runtime that is loaded already is preferred, even if its symbols are not global.
cp "$real_runtime" libprofrt.so.1
echo '#include <dlfcn.h>
__attribute__((constructor)) static void load(void) { dlopen("./libprofrt.so.1", RTLD_LAZY); }' |
  "$linker" -x c - -shared -fPIC -o first.so
LD_PRELOAD=./first.so LD_DEBUG=libs ./a.out >loader.txt 2>&1
[[ $(grep -c 'calling init: .*libprofrt' loader.txt) == 1 ]]
grep -E '^work +1 ' loader.txt

rm "$runtime"
expect "prof: cannot load .*/libprofrt.so.1, so the program runs unprofiled$line$clean" ./a.out
expect "$table" env LD_LIBRARY_PATH=. ./a.out
