/* Welch's test for a difference of two means, and Holm's correction for making many tests. */
#ifndef PROF_TOOL_WELCH_H
#define PROF_TOOL_WELCH_H

#include <stdbool.h>
#include <stddef.h>

/* Of a sample that grows a value at a time. Starts as {0}. */
struct moments {
  size_t count;
  double mean, squares;
};
void moments_add(struct moments *moments, double value);

struct welch {
  double difference,
      margin; /* the confidence interval is the difference, give or take the margin */
  double p;   /* two-sided */
};

/* Each side needs two values or more. */
struct welch welch_test(const struct moments *base, const struct moments *changed, double alpha);

/* The chance that Student's t lies further from 0 than `t`. */
double student_tails(double t, double degrees_of_freedom);

/* The tests whose p is at most this are significant; it may be negative. Sorts `p_values`. */
double holm_threshold(double *p_values, size_t count, double alpha);

#endif
