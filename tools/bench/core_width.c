/* Prints how many independent additions the core does in a cycle. The figure falls when its other
 * hardware thread is busy, which in a virtual machine cannot be seen in any other way. The floor
 * hardly slows then, and a range does. Prints 0 on processors other than x86-64. */
#include <stdio.h>

#if defined(__x86_64__)
enum { ROUNDS = 200, REPEATS = 20000, CHAIN_CYCLES = 16 * 3, ADDITIONS = 16 * 4 };

/* Each multiplication waits three cycles for the one before, however busy the core is. */
static void multiply_in_chain(void) {
  for (int i = 0; i < REPEATS; i++)
    __asm__ volatile(".rept 16; imul %%r8, %%r8; .endr" ::: "r8", "cc");
}

static void add_side_by_side(void) {
  for (int i = 0; i < REPEATS; i++)
    __asm__ volatile(".rept 16; add %%rsi, %%r8; add %%rsi, %%r9;"
                     "add %%rsi, %%r10; add %%rsi, %%r11; .endr" ::
                         : "r8", "r9", "r10", "r11", "cc");
}

static double ticks(void (*run)(void)) {
  unsigned long long start = __builtin_ia32_rdtsc();
  run();
  return (double)(__builtin_ia32_rdtsc() - start);
}

int main(void) {
  double chain = 0, additions = 0;
  for (int round = 0; round < ROUNDS; round++) {
    chain += ticks(multiply_in_chain);
    additions += ticks(add_side_by_side);
  }
  printf("%f\n", (chain / CHAIN_CYCLES) / (additions / ADDITIONS));
}
#else
int main(void) { puts("0"); }
#endif
