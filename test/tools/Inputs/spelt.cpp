// Overloads, ABI tags, operators, local functions and OpenMP regions.
#include <iosfwd>
#include <string>

volatile int sink;

namespace geo {
void twin(int) {}
void twin(const std::string &) {}
static void local_twin(long) {}
static void local_twin(const char *) {}
std::string tagged() { return {}; }
struct Shape {
  void get() {}
  void get() const {}
  void operator()(int) {}
  bool operator<(const Shape &) const { return true; }
  static void operator delete[](void *) {}
};
template <class T> auto sum(T value) -> decltype(value + 1) { return value + 1; }
template <class T> void (*pick(T))(int) { return nullptr; }

void solve(int count) {
#pragma omp parallel for
  for (int i = 0; i < count; i++) sink = i;
}
using Pair = double __attribute__((vector_size(16)));
template <class T> Pair wide(T) { return Pair{}; }
} // namespace geo

int main() {
  geo::twin(1);
  geo::twin(geo::tagged());
  geo::local_twin(1L);
  geo::local_twin("");
  geo::Shape shape;
  shape.get();
  static_cast<const geo::Shape &>(shape).get();
  shape(shape < geo::Shape());
  geo::Shape::operator delete[](nullptr);
  geo::sum(1UL);
  geo::pick(static_cast<std::ostream *>(nullptr));
  [] { sink = 2; }();
  geo::wide(1);
}
