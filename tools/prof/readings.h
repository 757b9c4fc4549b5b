/* Turns the runs of a comparison into its rows, with each measure's value in each run. */
#ifndef PROF_TOOL_READINGS_H
#define PROF_TOOL_READINGS_H

#include "comparison.h"

/* There is a row for each label, and rows for what no single label would show:
 *   LABEL [*]     the sum over a label's tags
 *   (all ranges)  the time in all of them, where labels that only some runs have are costly
 *   (whole run)   the run's duration, where there are samples or counts and no ranges */
void take_readings(struct comparison *comparison);

/* The median over the runs that have the measure, or 0. */
double usual_reading(const struct comparison *comparison, const struct change *change,
                     enum side side, enum measure measure);

#endif
