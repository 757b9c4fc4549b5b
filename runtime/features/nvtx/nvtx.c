#include "features/nvtx/nvtx.h"

#include <stdlib.h>

#include "base/module.h"
#include "config/options.h"
#include "record/control.h"

const struct nvtx_module *nvtx;

void nvtx_start(void) {
  const char *tool = secure_getenv("NVTX_INJECTION64_PATH");
  if (options.nvtx == SWITCH_OFF || !tool || !*tool) return;
  nvtx = module_table("prof_nvtx", "Mirroring to NVTX (PROF_NVTX=0 turns it off)");
  if (nvtx) nvtx->attach_tool();
  control_set_mode(MODE_NVTX, nvtx);
}
