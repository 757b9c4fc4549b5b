// Each gcc builds marked C and C++ through the launcher, with drawn flags too. Their libc is older
// than the one that the runtime was built for.
// REQUIRES: other-gccs
// RUN: rm -rf %t && mkdir -p %t && cd %t
// RUN: for folder in %other-gccs; do \
// RUN:   gcc=$folder/bin/x86_64-conda-linux-gnu-gcc && gxx=${gcc/%%gcc/g++} && \
// RUN:   profrewrite $gcc -O2 %source/examples/primes.c 2>&1 | count 0 && \
// RUN:   ./a.out 2>&1 | grep '^cross_out  *1115 ' && \
// RUN:   profrewrite --functions='*' --count='*' $gxx -std=c++17 -O2 -Wall -Wno-comment -DIS_GCC_${folder##*-} %s 2>warnings && \
// RUN:   ./a.out 2>&1 | FileCheck %s && \
// RUN:   if [[ $folder == *-9 ]]; then grep "'cube' is not profiled: before gcc 10" warnings; \
// RUN:   else count 0 <warnings && ./a.out 2>&1 | grep '^cube  *1 '; fi && \
// RUN:   mkdir ${folder##*/} && (cd ${folder##*/} && %python %S/Inputs/draw_flags.py gcc 4 $gcc) || exit; \
// RUN: done
// CHECK: {{^}}main 1
// CHECK: {{^}}length<std::vector<int>> 2
// CHECK: {{^}}length<std::basic_string<char>> 1
#include <string>
#include <vector>

#ifdef IS_GCC_9
constexpr int One = 1;
#else
constexpr int One = [] { return 1; }();
#endif

constexpr int cube(int N) { return N * N * N; }
static_assert(cube(One) == 1);

template <class T> int length(const T &Items) { return static_cast<int>(Items.size()); }

int main(int Count, char **) {
  std::vector<int> Numbers;
  int Total = length(Numbers) + length(Numbers);
  Total += length(std::string());
  return Total + cube(Count) - 1;
}
