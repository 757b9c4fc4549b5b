/* libprofkokkos.so, the Kokkos tool that prof run --kokkos names. Kokkos looks its functions up by
 * name when it is initialized. */
#include <string.h>

#include "modules/preload/marks.h"

enum { SPACE_NAME_SIZE = 64 };

/* Kokkos_Profiling_SpaceHandle */
struct memory_space {
  char name[SPACE_NAME_SIZE];
};

/* The top byte of a device's id is a Kokkos::Tools::Experimental::DeviceType. */
enum { DEVICE_TYPE_SHIFT = 24, HIP = 3, OPENMP_TARGET = 4, SYCL = 7 };

/* A region need not nest with a kernel, a fence or a copy, so they have a stack each. */
static const char regions, operations;

static bool is_on;

EXPORTED void kokkosp_init_library(void) { is_on = marks_can_be_recorded("Kokkos"); }

/* Kokkos would fence around every callback, even in a graph capture. The runtime waits instead. */
EXPORTED void kokkosp_request_tool_settings(uint32_t count, bool *requires_global_fencing) {
  if (count) *requires_global_fencing = false;
}

static void push(const void *stack, const char *name, bool waits) {
  if (!is_on) return;
  marks_found("kokkos");
  if (!name || !*name) WARN_ONCE("a Kokkos range has no name, and is filed under " UNNAMED_LABEL);
  MARKS->push(stack, MARKS->label(name && *name ? name : UNNAMED_LABEL), waits);
}

static void pop(const void *stack) {
  if (is_on && MARKS->pop(stack) < 0)
    WARN_ONCE("the end of a Kokkos region or kernel has no begin on its thread, and is ignored");
}

static void begin_kernel(const char *name, uint32_t device, uint64_t *id) {
  uint32_t type = device >> DEVICE_TYPE_SHIFT;
  if (is_on && (type == HIP || type == OPENMP_TARGET || type == SYCL))
    WARN_ONCE("Kokkos kernels on devices other than CUDA's are not waited for, so their time shows "
              "in the next fence");
  *id = 0;
  push(&operations, name, true);
}

static void end_operation(void) { pop(&operations); }

#define ALIAS(name, function) EXPORTED __typeof__(function)(name) __attribute__((alias(#function)))
ALIAS(kokkosp_begin_parallel_for, begin_kernel);
ALIAS(kokkosp_begin_parallel_reduce, begin_kernel);
ALIAS(kokkosp_begin_parallel_scan, begin_kernel);
ALIAS(kokkosp_end_parallel_for, end_operation);
ALIAS(kokkosp_end_parallel_reduce, end_operation);
ALIAS(kokkosp_end_parallel_scan, end_operation);
ALIAS(kokkosp_end_fence, end_operation);
ALIAS(kokkosp_end_deep_copy, end_operation);

/* A wait of ours would take the time that the fence is to show. */
EXPORTED void kokkosp_begin_fence(const char *name, uint32_t device, uint64_t *id) {
  (void)device;
  *id = 0;
  push(&operations, name, false);
}

EXPORTED void kokkosp_push_profile_region(const char *name) { push(&regions, name, false); }
EXPORTED void kokkosp_pop_profile_region(void) { pop(&regions); }

EXPORTED void kokkosp_begin_deep_copy(struct memory_space to, const char *to_name,
                                      const void *to_address, struct memory_space from,
                                      const char *from_name, const void *from_address,
                                      uint64_t bytes) {
  (void)to_name, (void)to_address, (void)from_name, (void)from_address;
  char label[3 * SPACE_NAME_SIZE];
  snprintf(label, sizeof label, "Kokkos::deep_copy %.*s to %.*s", SPACE_NAME_SIZE, from.name,
           SPACE_NAME_SIZE, to.name);
  push(&operations, label, true);
  if (is_on) MARKS->count("bytes copied", (int64_t)bytes);
}

/* The host's spaces are Host, HBW, CudaHostPinned and their like. */
static bool is_on_device(struct memory_space space) {
  space.name[SPACE_NAME_SIZE - 1] = '\0';
  return !strstr(space.name, "Host") && strcmp(space.name, "HBW") != 0;
}

EXPORTED void kokkosp_allocate_data(struct memory_space space, const char *name,
                                    const void *address, uint64_t bytes) {
  (void)name, (void)address;
  if (!is_on || bytes > INT64_MAX) return;
  marks_found("kokkos");
  char counter[2 * SPACE_NAME_SIZE];
  snprintf(counter, sizeof counter, "bytes allocated in %.*s", SPACE_NAME_SIZE, space.name);
  MARKS->count(counter, (int64_t)bytes);
  MARKS->memory_changed(is_on_device(space), (int64_t)bytes);
}

EXPORTED void kokkosp_deallocate_data(struct memory_space space, const char *name,
                                      const void *address, uint64_t bytes) {
  (void)name, (void)address;
  if (is_on && bytes <= INT64_MAX) MARKS->memory_changed(is_on_device(space), -(int64_t)bytes);
}
