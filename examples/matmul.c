/* A matrix product, with a row for each shape, and its GFLOP/s.
 *
 *   clang -O2 -fplugin=libprofrewrite.so matmul.c -lprofrt && ./a.out */
#include <prof/markers.h>
#include <prof/prof.h>

enum { LARGEST = 256 };
static float a[LARGEST * LARGEST], b[LARGEST * LARGEST], c[LARGEST * LARGEST];

/* c += a * b, where a is m by k, and b is k by n. */
PROF_FUNCTION static void matmul(int64_t m, int64_t k, int64_t n) {
  prof_tag("%dx%dx%d", (int)m, (int)k, (int)n);
  prof_count("flops", 2 * m * k * n);
  prof_count("bytes", (m * k + k * n + 2 * m * n) * (int64_t)sizeof *c);
  for (int64_t row = 0; row < m; row++)
    for (int64_t inner = 0; inner < k; inner++)
      for (int64_t column = 0; column < n; column++)
        c[row * n + column] += a[row * k + inner] * b[inner * n + column];
}

PROF_FUNCTION static void layer(void) {
  matmul(256, 256, 256);
  matmul(1, 256, 256);
  matmul(16, 16, 16);
}

int main(void) {
  for (int i = 0; i < LARGEST * LARGEST; i++) a[i] = b[i] = 1;
  for (int i = 0; i < 10; i++) layer();
  printf("%g\n", c[0]);
}
