/* An NVTX tool that prints a line for each range, as the ground truth for their counts. */
#define NVTX_NO_IMPL
#include <nvtx3/nvToolsExt.h>
#include <stdio.h>

static int count(void) {
  puts("range");
  return 0;
}

int InitializeInjectionNvtx2(NvtxGetExportTableFunc_t find_exports) {
  const NvtxExportTableCallbacks *callbacks = find_exports(NVTX_ETID_CALLBACKS);
  NvtxFunctionTable core, domains;
  unsigned size;
  callbacks->GetModuleFunctionTable(NVTX_CB_MODULE_CORE, &core, &size);
  callbacks->GetModuleFunctionTable(NVTX_CB_MODULE_CORE2, &domains, &size);
  *core[NVTX_CBID_CORE_RangeStartEx] = *core[NVTX_CBID_CORE_RangeStartA] =
      *core[NVTX_CBID_CORE_RangeStartW] = *core[NVTX_CBID_CORE_RangePushEx] =
          *core[NVTX_CBID_CORE_RangePushA] = *core[NVTX_CBID_CORE_RangePushW] =
              *domains[NVTX_CBID_CORE2_DomainRangeStartEx] =
                  *domains[NVTX_CBID_CORE2_DomainRangePushEx] = (NvtxFunctionPointer)count;
  return 1;
}
