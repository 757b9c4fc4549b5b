// Not a scenario: it exits 0 if there is a GPU, and otherwise says why not. It also names the CUPTI
// that the profiler has loaded.
#include <cuda.h>
#include <string.h>

#include "testing.h"

PROF static void name_cupti(void) {
  char line[4096];
  FILE *maps = fopen("/proc/self/maps", "r");
  while (maps && fgets(line, sizeof line, maps))
    if (strstr(line, "/libcupti.so")) {
      printf("CUPTI: %s", strchr(line, '/'));
      break;
    }
  if (maps) fclose(maps);
}

int main(void) {
  CUresult result = cuInit(0);
  if (result == CUDA_ERROR_NO_DEVICE || result == CUDA_ERROR_STUB_LIBRARY)
    puts("no device");
  else if (result != CUDA_SUCCESS)
    printf("cuInit gave error %d\n", result);
  else
    name_cupti();
  return result != CUDA_SUCCESS;
}
