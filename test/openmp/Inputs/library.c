/* A library with no marks. */
void in_parallel(void (*function)(void)) {
#pragma omp parallel num_threads(4)
  function();
}
