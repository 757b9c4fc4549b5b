// Every way to make an NVTX range, and with an argument the ways to get it wrong.
#include <nvtx3/nvToolsExt.h>
#include <nvtx3/nvtx3.hpp>
#include <unistd.h>

#include <cstdio>
#include <string>
#include <thread>

namespace {

nvtxEventAttributes_t attributes(nvtxMessageType_t kind) {
  nvtxEventAttributes_t result = {};
  result.version = NVTX_VERSION;
  result.size = NVTX_EVENT_ATTRIB_STRUCT_SIZE;
  result.messageType = kind;
  return result;
}

void scoped() { NVTX3_FUNC_RANGE(); }

__attribute__((annotate("prof"))) void marked() {
  nvtxRangePushW(L"gr\u00f6\u00dfe");
  scoped();
  nvtxRangePop();
}

void orderly() {
  nvtxDomainHandle_t solver = nvtxDomainCreateA("solver"), io = nvtxDomainCreateW(L"io");
  nvtxEventAttributes_t sweep = attributes(NVTX_MESSAGE_TYPE_REGISTERED);
  nvtxEventAttributes_t load = attributes(NVTX_MESSAGE_TYPE_UNICODE);
  sweep.message.registered = nvtxDomainRegisterStringA(solver, "sweep");
  load.message.unicode = L"load";
  for (int i = 0; i < 3; i++) {
    nvtxRangePushA("step");
    marked();
    nvtxDomainRangePushEx(solver, &sweep);
    nvtxDomainRangePushEx(io, &load);
    nvtxDomainRangePop(solver); // domains need not nest with each other
    nvtxDomainRangePop(io);
    nvtxRangePop();
  }
  nvtxRangeId_t request = nvtxRangeStartA("request"), fetch = nvtxDomainRangeStartEx(io, &load);
  std::thread([&] {
    nvtxNameOsThreadA(gettid(), "a worker with a long name");
    nvtxRangePushA("serve");
    nvtxRangeEnd(request);
    nvtxDomainRangeEnd(io, fetch);
    nvtxRangePop();
  }).join();
}

void disorderly() {
  int lone = nvtxRangePop(), first = nvtxRangePushA(nullptr), second = nvtxRangePushW(nullptr);
  std::printf("%d %d %d %d\n", lone, first, second, nvtxRangePop());
  nvtxRangePop();
  nvtxRangePop();
  nvtxEventAttributes_t no_text = attributes(NVTX_MESSAGE_UNKNOWN);
  nvtxRangeEnd(nvtxRangeStartEx(&no_text));
  nvtxRangeEnd(nvtxRangeStartEx(nullptr));
  nvtxRangeEnd(0);
  nvtxRangeEnd(0xfeedfacecafe);
  nvtxNameOsThreadA(1, nullptr);
  nvtxDomainRegisterStringA(nvtxDomainCreateA(nullptr), nullptr);
  std::thread([] { nvtxRangePushA("left by its thread"); }).join();
  nvtxRangePushA("never popped");
}

void endless(bool pops) {
  for (int i = 0; i < 300000; i++) {
    nvtxRangePushA(pops ? std::to_string(i).c_str() : "deep");
    if (pops) nvtxRangePop();
  }
  for (int i = 0; !pops && i < 300000; i++) nvtxRangePop();
}

} // namespace

int main(int argc, char **argv) {
  std::string job = argc > 1 ? argv[1] : "";
  if (job.empty()) orderly();
  if (job == "disorderly") disorderly();
  if (job == "names" || job == "depth") endless(job == "names");
}
