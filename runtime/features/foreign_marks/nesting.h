/* Pairs each pop with its push. A pop names no range, so every thread keeps the labels that it has
 * pushed, in a stack for each key. The ranges themselves are markers. See struct foreign_marks. */
#ifndef PROF_FEATURES_FOREIGN_MARKS_NESTING_H
#define PROF_FEATURES_FOREIGN_MARKS_NESTING_H

#include "record/labels.h"

int nesting_push(const void *key, struct label *label, uint32_t site_flags);
int nesting_pop(const void *key);

#endif
