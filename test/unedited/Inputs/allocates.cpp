// Each function allocates a known amount. It is also loaded as a library, by a program in C.
#include <malloc.h>
#include <pthread.h>

#include <cstdint>
#include <cstdlib>
#include <new>

#include "testing.h"

namespace {

void *volatile block;
volatile size_t too_much = SIZE_MAX / 2;

PROF void family() {
  free(block = malloc(100));
  free(block = calloc(10, 20));
  free(block = aligned_alloc(64, 320));
  free(block = memalign(64, 400));
  free(block = valloc(500));
  void *aligned;
  REQUIRE(posix_memalign(&aligned, 64, 600) == 0);
  free(aligned);
  free(block = malloc(0));
}

PROF void grows() {
  block = realloc(nullptr, 1000);
  block = realloc(block, 3000);
  block = reallocarray(block, 5, 1000);
  REQUIRE(!realloc(block, too_much));
  void *kept = block;
  free(block = malloc(1));
  free(kept);
}

struct alignas(256) Wide {
  char bytes[256];
};

PROF void operators() {
  delete static_cast<long *>(block = new long);
  delete[] static_cast<char *>(block = new char[1000]);
  delete[] static_cast<char *>(block = new (std::nothrow) char[2000]);
  delete static_cast<Wide *>(block = new Wide);
}

PROF void fails() {
  REQUIRE(!(block = new (std::nothrow) char[too_much]));
  try {
    block = new char[too_much];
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
