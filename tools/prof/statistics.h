/* The textbook parts of a comparison: moments, Student's t, Welch's test and Holm's correction. */
#ifndef PROF_TOOL_STATISTICS_H
#define PROF_TOOL_STATISTICS_H

#include <stdbool.h>
#include <stddef.h>

/* Of a sample that grows a value at a time. Starts as {0}. */
struct moments {
  size_t count;
  double mean, squares;
};
void moments_add(struct moments *moments, double value);

/* The two-sided p-value. Each side needs two values or more. */
double welch_test(const struct moments *base, const struct moments *changed);

/* The chance that Student's t lies further from 0 than `t`. */
double student_tails(double t, double degrees_of_freedom);

/* The t for which that chance is `alpha`. */
double student_critical(double alpha, double degrees_of_freedom);

/* Of an even count, the lower one; of none, 0. Sorts `values`. */
double median_of(double *values, size_t count);

/* The tests whose p is at most this are significant; it may be negative. Sorts `p_values`. */
double holm_threshold(double *p_values, size_t count, double alpha);

#endif
