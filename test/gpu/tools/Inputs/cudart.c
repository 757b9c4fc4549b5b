/* Stands in for cudart, which does not run on the simulator. Like the real one, it looks the
 * driver's functions up, and imports none. */
#include <dlfcn.h>

static void *driver_function(const char *name) {
  return dlsym(dlopen("libcuda.so.1", RTLD_NOW), name);
}

int cudaStreamBeginCapture(void *stream, int mode) {
  return ((int (*)(void *, int))driver_function("cuStreamBeginCapture_v2"))(stream, mode);
}

int cudaStreamEndCapture(void *stream, void *graph) {
  return ((int (*)(void *, void *))driver_function("cuStreamEndCapture"))(stream, graph);
}
