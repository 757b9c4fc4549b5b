/* Ranges that are slow for different reasons. It times some from inside and from outside, which
 * gives the least and the most that they lasted. The argument chooses what runs. */
#include <pthread.h>
#include <string.h>

#include <prof/prof.h>

#include "device.h"

#define TIMED_AS(label, ...)                                                                       \
  do {                                                                                             \
    double start = now_ms();                                                                       \
    __VA_ARGS__;                                                                                   \
    printf("%s %f\n", label, now_ms() - start);                                                    \
  } while (0)
#define TIMED(...) TIMED_AS(__func__, __VA_ARGS__)
#define CALL(function) TIMED_AS(#function, function())

enum { BYTES = 5000000, MANY = 20000 };

static struct device first, second;
static CUstream left, right;

static void launch_shaped(CUfunction kernel, uint64_t nanoseconds, unsigned blocks) {
  CUDA(cuLaunchKernel(kernel, blocks, 2, 1, 32, 4, 2, 1024, NULL, (void *[]){&nanoseconds}, NULL));
}

static void finish(void) { CUDA(cuCtxSynchronize()); }

PROF static void host_bound(void) { TIMED(sleep_ms(30), launch(first.spin, 1, NULL), finish()); }

PROF static void overlapping(void) {
  TIMED(launch(first.spin, 20, left), launch(first.spin, 20, right), finish(), sleep_ms(5));
}

static void use_both_devices(void) {
  launch(first.spin, 20, NULL);
  CUDA(cuCtxSetCurrent(second.context));
  launch(second.spin, 20, NULL);
  finish();
  CUDA(cuCtxSetCurrent(first.context));
  finish();
}

PROF static void two_devices(void) { TIMED(use_both_devices(), sleep_ms(5)); }

static void *work_elsewhere(void *unused) {
  CUDA(cuCtxSetCurrent(first.context));
  launch(first.spin, 20, NULL);
  finish();
  return unused;
}

PROF static void bystander(void) {
  pthread_t thread;
  TIMED(pthread_create(&thread, NULL, work_elsewhere, NULL), pthread_join(thread, NULL));
}

PROF static void transfers(void) {
  static char pageable[BYTES];
  void *pinned;
  CUdeviceptr block;
  CUDA(cuMemAllocHost(&pinned, BYTES));
  CUDA(cuMemAlloc(&block, BYTES));
  for (int i = 0; i < 2; i++) CUDA(cuMemcpyHtoDAsync(block, pageable, BYTES, NULL));
  CUDA(cuMemcpyHtoDAsync(block, pinned, BYTES, NULL));
  CUDA(cuMemcpyDtoHAsync(pinned, block, BYTES / 2, NULL));
  finish();
}

PROF static void shapes(void) {
  launch_shaped(first.spin, 1000, 7);
  launch_shaped(first.spin, 25000000, 640);
  finish();
}

PROF static void recurse(int depth) {
  launch(first.spin, 1, NULL);
  if (depth) recurse(depth - 1);
  finish();
}

static void run_each(void) {
  CALL(host_bound);
  CALL(overlapping);
  CALL(two_devices);
  CALL(bystander);
  transfers();
  shapes();
  recurse(3);
}

PROF static void produce(void) { launch(first.spin, 2, left); }
PROF static void consume(void) { launch(first.spin, 3, left); }

PROF static void step(void) {
  produce();
  consume();
}

/* No work starts until every step has ended, so a range that waited would hang. */
static void queue_steps(void) {
  static atomic_int is_released;
  hold_stream(left, &is_released);
  for (int i = 0; i < 3; i++) step();
  is_released = 1;
  finish();
}

PROF static void pipeline(void) { TIMED(queue_steps()); }

PROF static void inner(void) { launch_shaped(first.spin, 1000, 1); }
PROF static void outer(void) { inner(); }

static void launch_many(void) {
  for (int i = 0; i < MANY; i++) outer();
  finish();
}

PROF static void many(void) { TIMED(launch_many()); }

PROF static void tick(void) {}

/* The kernel's record comes only after more ranges than a thread's log holds. */
PROF static void overtaken(void) {
  launch(first.spin, 5, NULL);
  finish();
  for (int i = 0; i < 2 * MANY; i++) tick();
}

PROF static void named(char **symbols) {
  for (; *symbols; symbols++) {
    CUmodule module;
    CUfunction kernel;
    CUDA(cuModuleLoadData(&module, *symbols));
    CUDA(cuModuleGetFunction(&kernel, module, *symbols));
    launch(kernel, 0, NULL);
  }
  finish();
}

static void reset_and_save(void) {
  shapes();
  prof_reset();
  transfers();
  host_bound();
  REQUIRE(prof_save("earlier.json") == 0);
  transfers();
}

static void save_between_shapes(void) {
  shapes();
  REQUIRE(prof_save("earlier.json") == 0);
  recurse(0);
}

int main(int argc, char **argv) {
  REQUIRE(argc > 1);
  second = use_device(1);
  first = use_device(0);
  CUDA(cuStreamCreate(&left, CU_STREAM_NON_BLOCKING));
  CUDA(cuStreamCreate(&right, CU_STREAM_NON_BLOCKING));
  if (strcmp(argv[1], "each") == 0) run_each();
  if (strcmp(argv[1], "pipeline") == 0) CALL(pipeline);
  if (strcmp(argv[1], "many") == 0) CALL(many);
  if (strcmp(argv[1], "overtaken") == 0) overtaken();
  if (strcmp(argv[1], "named") == 0) named(argv + 2);
  if (strcmp(argv[1], "twice") == 0) reset_and_save();
  if (strcmp(argv[1], "reshaped") == 0) save_between_shapes();
}
