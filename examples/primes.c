// clang -fplugin=libprofrewrite.so primes.c && ./a.out
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

// The plugin replaces the calls, so this needs no definition.
void print(const char *label, bool begin);

enum { LIMIT = 2000000, ROUNDS = 5 };

__attribute__((annotate("prof"))) static void cross_out(bool *is_composite, long prime) {
  for (long multiple = prime * prime; multiple < LIMIT; multiple += prime)
    is_composite[multiple] = true;
}

__attribute__((annotate("prof"))) static int sieve(void) {
  bool *is_composite = calloc(LIMIT, sizeof *is_composite);
  if (!is_composite) return 0;
  for (long n = 2; n * n < LIMIT; n++)
    if (!is_composite[n]) cross_out(is_composite, n);

  int primes = 0;
  print("count", true);
  for (long n = 2; n < LIMIT; n++) primes += !is_composite[n];
  print("count", false);
  free(is_composite);
  return primes;
}

int main(void) {
  int primes = 0;
  for (int round = 0; round < ROUNDS; round++) primes = sieve();
  printf("%d primes below %d\n", primes, LIMIT);
}
