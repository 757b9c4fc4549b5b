/* Judges each row of a comparison. docs/regressions.md gives the rules in full. */
#ifndef PROF_TOOL_VERDICTS_H
#define PROF_TOOL_VERDICTS_H

#include "comparison.h"

/* The chance of a false alarm that all the rows share. */
#define SIGNIFICANCE 0.05

void give_verdicts(struct comparison *comparison);

#endif
