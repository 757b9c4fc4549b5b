// Each function allocates a known amount. It is also loaded as a library, by a program in C.
#include <malloc.h>
#include <pthread.h>

#include <cstdint>
#include <cstdlib>
#include <new>

#include "testing.h"

namespace {

void *volatile seen;
volatile size_t nothing, too_much = SIZE_MAX / 2;

// So that the compiler cannot drop the allocation.
template <class T> T *used(T *block) {
  seen = block;
  return block;
}

PROF void family() {
  free(used(malloc(100)));
  free(used(calloc(10, 20)));
  free(used(aligned_alloc(64, 320)));
  free(used(memalign(64, 400)));
  free(used(valloc(500)));
  void *aligned;
  REQUIRE(posix_memalign(&aligned, 64, 600) == 0);
  free(aligned);
  free(used(malloc(nothing)));
}

PROF void grows() {
  void *kept = used(reallocarray(used(realloc(used(realloc(nullptr, 1000)), 3000)), 5, 1000));
  REQUIRE(!used(realloc(kept, too_much)));
  free(used(malloc(1)));
  free(kept);
}

struct alignas(256) Wide {
  char bytes[256];
};

PROF void operators() {
  delete used(new long);
  delete[] used(new char[1000]);
  delete[] used(new (std::nothrow) char[2000]);
  delete used(new Wide);
}

PROF void fails() {
  REQUIRE(!used(new (std::nothrow) char[too_much]));
  try {
    used(new char[too_much]);
  } catch (const std::bad_alloc &) {
    return;
  }
  abort();
}

PROF void *churns(void *unused) {
  for (int i = 0; i < 20000; i++) {
    void *volatile own = malloc(16 + i % 2 * 1000);
    free(own);
  }
  return unused;
}

} // namespace

extern "C" PROF void allocate_all() {
  family();
  grows();
  operators();
  fails();
  pthread_t threads[4];
  for (pthread_t &thread : threads) REQUIRE(pthread_create(&thread, nullptr, churns, nullptr) == 0);
  for (pthread_t thread : threads) pthread_join(thread, nullptr);
}

int main() { allocate_all(); }
