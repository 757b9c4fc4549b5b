// Not a scenario: it exits 0 if there is a GPU, and otherwise says why not.
#include <cuda.h>
#include <stdio.h>

int main(void) {
  CUresult result = cuInit(0);
  if (result == CUDA_ERROR_NO_DEVICE || result == CUDA_ERROR_STUB_LIBRARY)
    puts("no device");
  else if (result != CUDA_SUCCESS)
    printf("cuInit gave error %d\n", result);
  return result != CUDA_SUCCESS;
}
