/* Prints where the fields that the module reads lie in CUPTI's records. */
#include <cupti_activity.h>
#include <stddef.h>
#include <stdio.h>

#define SHOW(type, field)                                                                          \
  printf(#type "." #field " %zu %zu\n", offsetof(type, field), sizeof((type *)0)->field)
#define SHOW_COMMON(type)                                                                          \
  SHOW(type, start), SHOW(type, end), SHOW(type, deviceId), SHOW(type, streamId),                  \
      SHOW(type, correlationId)
#define SHOW_COPY(type)                                                                            \
  SHOW_COMMON(type), SHOW(type, bytes), SHOW(type, copyKind), SHOW(type, srcKind),                 \
      SHOW(type, dstKind)

#ifndef Kernel /* otherwise the test gives the latest forms that the headers have */
#define Kernel CUpti_ActivityKernel9
#define Memcpy CUpti_ActivityMemcpy5
#define MemcpyPtoP CUpti_ActivityMemcpyPtoP4
#define Memset CUpti_ActivityMemset4
#endif

typedef Kernel kernel;
typedef Memcpy copy;
typedef MemcpyPtoP peer_copy;
typedef Memset fill;

int main(void) {
  SHOW_COMMON(kernel), SHOW(kernel, name), SHOW(kernel, registersPerThread);
  SHOW(kernel, gridX), SHOW(kernel, gridY), SHOW(kernel, gridZ);
  SHOW(kernel, blockX), SHOW(kernel, blockY), SHOW(kernel, blockZ);
  SHOW(kernel, staticSharedMemory), SHOW(kernel, dynamicSharedMemory);
  SHOW_COPY(copy);
  SHOW_COPY(peer_copy);
  SHOW_COMMON(fill), SHOW(fill, bytes);
}
