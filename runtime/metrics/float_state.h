/* Arithmetic on a program's doubles must neither raise its floating-point flags nor trap. <fenv.h>
 * would need libm. */
#ifndef PROF_METRICS_FLOAT_STATE_H
#define PROF_METRICS_FLOAT_STATE_H

#include "base/compiler.h"

static inline uint64_t float_state_set_aside(void) {
#if defined(__x86_64__)
  static const uint32_t all_masked = 0x1f80;
  uint32_t state;
  __asm__ volatile("stmxcsr %0; ldmxcsr %1" : "=m"(state) : "m"(all_masked) : "memory");
#elif defined(__aarch64__)
  uint64_t state;
  __asm__ volatile("mrs %0, fpsr" : "=r"(state) : : "memory");
#else
  uint64_t state = 0;
#endif
  return state;
}

static inline void float_state_restore(uint64_t state) {
#if defined(__x86_64__)
  uint32_t word = (uint32_t)state;
  __asm__ volatile("ldmxcsr %0" : : "m"(word) : "memory");
#elif defined(__aarch64__)
  __asm__ volatile("msr fpsr, %0" : : "r"(state) : "memory");
#else
  (void)state;
#endif
}

#endif
