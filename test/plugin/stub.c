// The stub finds the runtime, and leaves no trace in the program.
// RUN: rm -rf %t && mkdir -p %t/lib && cd %t && cp %build/lib/libprofrewrite{,-%version}.so lib
// RUN: %S/Inputs/check_stub.sh lib/libprofrt.so.1 %clang %clang -fplugin=lib/libprofrewrite.so
//
// It takes the target and the default attributes of the file that it goes into.
// RUN: %clang %plugin --target=aarch64-linux-gnu -mbranch-protection=standard -S %s -o - 2>&1 \
// RUN:   | FileCheck %s --check-prefix=ARM --implicit-check-not={warning,recognized}
// ARM: {{^}}__prof_start.1:
// ARM-NOT: {{^.Lfunc_end}}
// ARM: {{hint #25|paciasp}}
// ARM: :got:dlsym
//
// It is one function, of which the linker keeps one copy, and no tool instruments it.
// RUN: for flag in -fsanitize={address,memory} -fsanitize=fuzzer-no-link -fprofile-generate; do \
// RUN:   %clang %plugin $flag -g -S -emit-llvm %s -o stub.ll && \
// RUN:   opt -passes=verify -disable-output stub.ll && \
// RUN:   FileCheck %s --check-prefix=ALONE --implicit-check-not=@prof_stub < stub.ll || exit; \
// RUN: done
// ALONE: define linkonce_odr hidden void @__prof_start.1() {{.*}}comdat
// ALONE-NOT: {{__asan_report|__msan_warning|__sanitizer_cov|__sancov|__profc}}
// ALONE: {{^[}]}}
//
// A static function of the program's does not take the place of libc's.
// RUN: %clang %plugin %s -o own && ./own 2>&1 | grep '^main  *1 '
// RUN: %clang %plugin %s -o own -fsanitize=memory && ./own 2>&1 | grep '^main  *1 '
static int dlopen(void) { return 0; }

__attribute__((annotate("prof"))) int main(void) { return dlopen(); }
