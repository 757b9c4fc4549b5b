#include "statistics.h"

#include <math.h>
#include <stdlib.h>

enum { FRACTION_TERMS = 200, BISECTIONS = 40 };

void moments_add(struct moments *moments, double value) {
  double distance = value - moments->mean;
  moments->mean += distance / (double)++moments->count;
  moments->squares += distance * (value - moments->mean);
}

/* The regularised incomplete beta function, by the continued fraction of DLMF 8.17.22, which is
 * summed from its far end. It converges quickly for x below about a / (a + b). */
static double beta_by_fraction(double x, double a, double b) {
  double tail = 1;
  for (int term = FRACTION_TERMS; term > 0; term--) {
    double m = floor(term / 2.0);
    double numerator = term % 2 ? -(a + m) * (a + b + m) : m * (b - m);
    tail = 1 + numerator * x / ((a + term - 1) * (a + term)) / tail;
  }
  return exp(lgamma(a + b) - lgamma(a) - lgamma(b) + a * log(x) + b * log1p(-x)) / (a * tail);
}

double student_tails(double t, double degrees_of_freedom) {
  double a = degrees_of_freedom / 2, b = 0.5, x = degrees_of_freedom / (degrees_of_freedom + t * t);
  return x < (a + 1) / (a + b + 2) ? beta_by_fraction(x, a, b) : 1 - beta_by_fraction(1 - x, b, a);
}

/* Searches by the angle whose tangent is t, since t itself has no bound. */
double student_critical(double alpha, double degrees_of_freedom) {
  double low = 0, high = M_PI_2;
  for (int i = 0; i < BISECTIONS; i++) {
    double middle = (low + high) / 2;
    *(student_tails(tan(middle), degrees_of_freedom) > alpha ? &low : &high) = middle;
  }
  return tan(high);
}

static double variance_of_mean(const struct moments *sample) {
  return sample->squares / (double)(sample->count - 1) / (double)sample->count;
}

double welch_test(const struct moments *base, const struct moments *changed) {
  double difference = changed->mean - base->mean;
  double first = variance_of_mean(base), second = variance_of_mean(changed), both = first + second;
  if (both <= 0) return difference == 0 ? 1 : 0;
  double freedom =
      both * both /
      (first * first / (double)(base->count - 1) + second * second / (double)(changed->count - 1));
  return student_tails(difference / sqrt(both), freedom);
}

static int ascending(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double median_of(double *values, size_t count) {
  qsort(values, count, sizeof *values, ascending);
  return count ? values[(count - 1) / 2] : 0;
}

double holm_threshold(double *p_values, size_t count, double alpha) {
  qsort(p_values, count, sizeof *p_values, ascending);
  size_t passed = 0;
  while (passed < count && p_values[passed] <= alpha / (double)(count - passed)) passed++;
  return passed ? p_values[passed - 1] : -1;
}
