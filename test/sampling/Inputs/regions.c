#include "burn.h"

int main(void) {
#pragma omp parallel
  BURN(100);
#pragma omp parallel
  BURN(100);
}
