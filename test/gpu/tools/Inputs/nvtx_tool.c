// An NVTX tool, attached as Nsight's is, that prints what it is sent.
#define NVTX_NO_IMPL
#include <nvtx3/nvToolsExt.h>

#include <stdio.h>

static int push(const char *label) { return printf("push %s\n", label); }
static int pop(void) { return puts("pop"); }
static void end(nvtxRangeId_t id) { printf("end %d\n", (int)id); }

static nvtxRangeId_t start(const char *label) {
  static int last_id;
  printf("start %d %s\n", ++last_id, label);
  return (nvtxRangeId_t)last_id;
}

int InitializeInjectionNvtx2(NvtxGetExportTableFunc_t table_of) {
  const NvtxExportTableCallbacks *callbacks = table_of(NVTX_ETID_CALLBACKS);
  NvtxFunctionTable functions;
  unsigned count;
  if (!callbacks->GetModuleFunctionTable(NVTX_CB_MODULE_CORE, &functions, &count)) return 0;
  *functions[NVTX_CBID_CORE_RangePushA] = (NvtxFunctionPointer)push;
  *functions[NVTX_CBID_CORE_RangePop] = (NvtxFunctionPointer)pop;
  *functions[NVTX_CBID_CORE_RangeStartA] = (NvtxFunctionPointer)start;
  *functions[NVTX_CBID_CORE_RangeEnd] = (NvtxFunctionPointer)end;
  return 1;
}
