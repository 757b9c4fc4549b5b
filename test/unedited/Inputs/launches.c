/* A kernel in each kind of range that was not written for this profiler. */
#include <dlfcn.h>
#include <nvtx3/nvToolsExt.h>
#include <stdbool.h>
#include <string.h>

#include "device.h"

int main(int argc, char **argv) {
  struct device device = use_device(0);
  bool is_nvtx = argc > 1 && strcmp(argv[1], "nvtx") == 0;
  void *tool = getenv("KOKKOS_TOOLS_LIBS") ? dlopen(getenv("KOKKOS_TOOLS_LIBS"), RTLD_NOW) : NULL;
  uint64_t id = 0;
  if (tool) {
    ((void (*)(void))dlsym(tool, "kokkosp_init_library"))();
    ((void (*)(const char *, uint32_t, uint64_t *))dlsym(tool, "kokkosp_begin_parallel_for"))(
        "kokkos", 2 << 24, &id);
  }
  if (is_nvtx) nvtxRangePushA("nvtx");
  launch(device.spin, 1, NULL);
  if (is_nvtx) nvtxRangePop();
  if (tool) ((void (*)(uint64_t))dlsym(tool, "kokkosp_end_parallel_for"))(id);
  CUDA(cuCtxSynchronize());
}
