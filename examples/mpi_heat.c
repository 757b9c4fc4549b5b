/* Heat spreads along a rod that the ranks share, and rank 2 has been given too much of it.
 *
 *   OMPI_CC=clang mpicc -O2 -fplugin=libprofrewrite.so mpi_heat.c -o heat
 *   prof run -- mpirun -n 4 ./heat
 *
 * The report names rank 2 as the slowest in `diffuse`. The others wait for it in `exchange`. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { STEPS = 20, USUAL_CELLS = 20000, SWEEPS = 20, SLOW_RANK = 2, SLOW_FACTOR = 20 };

/* Cells 0 and count + 1 are copies of the neighbours'. */
__attribute__((annotate("prof"))) static void diffuse(double *cells, int count) {
  for (int sweep = 0; sweep < SWEEPS; sweep++)
    for (int i = 1; i <= count; i++) cells[i] = (cells[i - 1] + 2 * cells[i] + cells[i + 1]) / 4;
}

__attribute__((annotate("prof"))) static void exchange(double *cells, int count, int left,
                                                       int right) {
  MPI_Sendrecv(&cells[1], 1, MPI_DOUBLE, left, 0, &cells[count + 1], 1, MPI_DOUBLE, right, 0,
               MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Sendrecv(&cells[count], 1, MPI_DOUBLE, right, 0, &cells[0], 1, MPI_DOUBLE, left, 0,
               MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

int main(int argc, char **argv) {
  int rank, ranks;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  int count = USUAL_CELLS * (rank == SLOW_RANK ? SLOW_FACTOR : 1);
  double *cells = malloc((count + 2) * sizeof *cells);
  if (!cells) return MPI_Abort(MPI_COMM_WORLD, 1);
  for (int i = 0; i < count + 2; i++) cells[i] = 20;
  if (rank == 0) cells[0] = 100;

  for (int step = 0; step < STEPS; step++) {
    diffuse(cells, count);
    exchange(cells, count, rank > 0 ? rank - 1 : MPI_PROC_NULL,
             rank + 1 < ranks ? rank + 1 : MPI_PROC_NULL);
  }
  if (rank == 0) printf("%.1f degrees beside the flame\n", cells[1]);
  free(cells);
  return MPI_Finalize();
}
