/* How much a figure changed from one set of runs to another, where each run gives one value.
 * Noise between runs dwarfs that within one, so only the runs count as evidence. */
#ifndef PROF_TOOL_SHIFT_H
#define PROF_TOOL_SHIFT_H

#include <stdbool.h>
#include <stddef.h>

enum side { BASE, NEW, SIDE_COUNT };

/* The logarithm of the figure in each run that has it, in the order of the runs. */
struct sample {
  double *values;
  size_t count;
};

/* In logarithms too, so that a difference is a ratio. */
struct shift {
  double centres[SIDE_COUNT], difference;
  double error;   /* the standard error of the difference */
  size_t freedom; /* 0: a side has a single run, so the error is not known */
};

/* Both need a value on each side. `least_error` is that of the figure itself, as from rounding,
 * which no number of runs averages away. */

/* Welch's test on all the runs. One stalled run defeats it, but it overlooks no slow run. */
struct shift shift_of_all(const struct sample samples[SIDE_COUNT], double least_error);

/* By whichever estimator suits the noise, and so gives the narrowest interval. `can_pair` says that
 * the sides' values go together by position. An estimator that leaves runs out must be
 * `least_gain` times as sharp as the one that does not. */
struct shift shift_despite_noise(const struct sample samples[SIDE_COUNT], double least_error,
                                 bool can_pair, double least_gain);

/* Half the 90% interval, so each of its ends is a bound with 95% confidence. May be infinite. */
double shift_margin(const struct shift *shift);

/* The chance that noise alone gives a difference so far from 0, in this direction. */
double shift_chance(const struct shift *shift);

#endif
