// Not a scenario: it exits 0 if there is a GPU.
#include <cuda.h>

int main(void) {
  int count = 0;
  return cuInit(0) != CUDA_SUCCESS || cuDeviceGetCount(&count) != CUDA_SUCCESS || count == 0;
}
