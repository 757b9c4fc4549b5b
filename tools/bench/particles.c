/* An OpenMP workload: particles that push their neighbours and heat a grid, which cools.
 * The argument is the number of steps. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { PARTICLES = 1 << 15, NEIGHBOURS = 16, SIDE = 512 };

struct vector {
  double x, y;
};

static struct vector positions[PARTICLES], velocities[PARTICLES];
static double heat[SIDE][SIDE], next_heat[SIDE][SIDE];

static double wrap(double coordinate) { return coordinate - floor(coordinate); }

static double squared_length(struct vector v) { return v.x * v.x + v.y * v.y; }

static struct vector difference(struct vector a, struct vector b) {
  return (struct vector){a.x - b.x, a.y - b.y};
}

static double repulsion(double squared_distance) {
  return exp(-squared_distance) / sqrt(squared_distance + 0.01);
}

static struct vector force_on(int particle) {
  struct vector force = {0, 0};
  for (int k = 1; k <= NEIGHBOURS; k++) {
    struct vector gap = difference(positions[particle], positions[(particle + k * k) % PARTICLES]);
    double strength = repulsion(squared_length(gap));
    force.x += strength * gap.x;
    force.y += strength * gap.y;
  }
  return force;
}

static void accelerate(void) {
#pragma omp parallel for schedule(dynamic, 256)
  for (int i = 0; i < PARTICLES; i++) {
    struct vector force = force_on(i);
    velocities[i].x = 0.9 * velocities[i].x + 0.001 * force.x;
    velocities[i].y = 0.9 * velocities[i].y + 0.001 * force.y;
  }
}

static double *cell_at(struct vector position) {
  return &heat[(int)(position.y * SIDE) % SIDE][(int)(position.x * SIDE) % SIDE];
}

static void move(void) {
#pragma omp parallel for
  for (int i = 0; i < PARTICLES; i++) {
    positions[i].x = wrap(positions[i].x + velocities[i].x);
    positions[i].y = wrap(positions[i].y + velocities[i].y);
    double *cell = cell_at(positions[i]);
#pragma omp atomic
    *cell += squared_length(velocities[i]);
  }
}

static double mean_around(int row, int column) {
  return 0.25 * (heat[row - 1][column] + heat[row + 1][column] + heat[row][column - 1] +
                 heat[row][column + 1]);
}

static void diffuse(void) {
#pragma omp parallel for
  for (int row = 1; row < SIDE - 1; row++)
    for (int column = 1; column < SIDE - 1; column++)
      next_heat[row][column] = mean_around(row, column);
}

static double radiated(double temperature) { return 0.01 * log1p(temperature); }

static double cool(void) {
  double lost = 0;
#pragma omp parallel for reduction(+ : lost)
  for (int row = 0; row < SIDE; row++)
    for (int column = 0; column < SIDE; column++) {
      double loss = radiated(next_heat[row][column]);
      heat[row][column] = next_heat[row][column] - loss;
      lost += loss;
    }
  return lost;
}

int main(int argc, char **argv) {
  if (argc != 2) return 2;
  for (int i = 0; i < PARTICLES; i++) positions[i] = (struct vector){drand48(), drand48()};
  double lost = 0;
  for (int steps = atoi(argv[1]); steps > 0; steps--) {
    accelerate();
    move();
    diffuse();
    lost += cool();
  }
  printf("%g\n", lost);
}
