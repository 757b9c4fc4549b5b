#include "burn.h"

int main(void) {
#pragma omp parallel
  BURN(100);
#pragma omp parallel
  BURN(120); /* unlike the first, so that the compiler does not fold them */
}
