// With no marks at all, a pattern selects the functions:
//
//   clang++ -O2 -fplugin=libprofrewrite.so -fplugin-arg-profrewrite-functions='*' sorting.cpp
//   PROF_REPORT=table,tree ./a.out
#include <algorithm>
#include <cstdio>
#include <string>
#include <thread>
#include <vector>

namespace data {

constexpr size_t Size = 200000;

template <class T> std::vector<T> scrambled();

template <> std::vector<unsigned> scrambled() {
  std::vector<unsigned> Values(Size);
  for (size_t I = 0; I < Size; I++) Values[I] = static_cast<unsigned>(I * 2654435761U);
  return Values;
}

template <> std::vector<std::string> scrambled() {
  std::vector<std::string> Values;
  Values.reserve(Size);
  for (unsigned Number : scrambled<unsigned>()) Values.push_back(std::to_string(Number));
  return Values;
}

} // namespace data

template <class T> void sort(std::vector<T> &Values) { std::sort(Values.begin(), Values.end()); }

template <class T> void job() {
  std::vector<T> Values = data::scrambled<T>();
  sort(Values);
  std::printf("sorted %zu values\n", Values.size());
}

int main() {
  std::thread Other(job<std::string>);
  job<unsigned>();
  Other.join();
}
