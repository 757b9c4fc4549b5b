// Ranges in an OpenMP loop and in tasks: pool threads' counts merge; outlined bodies are not extra
// calls.
// FLAGS: -O2 -fopenmp
// EXPECT: 2 sweep
// EXPECT: 20000 cell
// EXPECT: 16 task_body
#include <stdio.h>

__attribute__((annotate("prof"))) static long cell(int i) { return i % 7; }

__attribute__((annotate("prof"))) static long sweep(void) {
  long sum = 0;
#pragma omp parallel for num_threads(4) reduction(+ : sum) schedule(static)
  for (int i = 0; i < 10000; i++) sum += cell(i);
  return sum;
}

__attribute__((annotate("prof"))) static void task_body(int *slot, int v) { *slot = v; }

int main(void) {
  int slots[16], tasks = 0, team = 0;
  long sum = sweep();
  sum += sweep();
#pragma omp parallel num_threads(4) reduction(+ : team)
  {
    team++;
#pragma omp single
    for (int i = 0; i < 16; i++) {
#pragma omp task firstprivate(i) shared(slots)
      task_body(&slots[i], i);
    }
  }
  for (int i = 0; i < 16; i++) tasks += slots[i];
  printf("sum=%ld tasks=%d team=%d\n", sum, tasks, team);
  return 0;
}
// REQUIRES: openmp
// NO-SANITIZER: thread
