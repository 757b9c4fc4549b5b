// Prints how many of its own kernels it has launched.
#include <Kokkos_Core.hpp>

#include <cstdio>

int main(int argc, char **argv) {
  Kokkos::ScopeGuard kokkos(argc, argv);
  const int size = 1000;
  int launches = 0;
  Kokkos::Profiling::pushRegion("setup");
  Kokkos::View<double *> x("x", size), y("y", size);
  Kokkos::Profiling::popRegion();
  Kokkos::Profiling::pushRegion("solve");
  for (int step = 0; step < 7; step++, launches += 3) {
    double sum = 0;
    Kokkos::parallel_for("fill", size, KOKKOS_LAMBDA(int i) { x(i) = i; });
    Kokkos::deep_copy(y, x);
    Kokkos::parallel_reduce("sum", size, KOKKOS_LAMBDA(int i, double &part) { part += y(i); }, sum);
    Kokkos::parallel_scan("scan", size, KOKKOS_LAMBDA(int i, double &part, bool) { part += y(i); });
  }
  Kokkos::Profiling::popRegion();

  // This version of Kokkos reports no fence by itself.
  uint64_t fence = 0;
  Kokkos::Tools::beginFence("Kokkos::fence", 0, &fence);
  Kokkos::Tools::endFence(fence);
  Kokkos::Profiling::popRegion();
  std::printf("%d\n", launches);
}
