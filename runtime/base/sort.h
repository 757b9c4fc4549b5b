/* Sorting without qsort, which may call malloc. Pure. */
#ifndef PROF_BASE_SORT_H
#define PROF_BASE_SORT_H

#include "base/compiler.h"

/* Negative, zero or positive as item `a` goes before, with or after item `b`. */
typedef int (*index_comparison)(uint32_t a, uint32_t b, const void *context);

/* Items that compare equal go in the order of their indices. */
void sort_indices(uint32_t *indices, size_t count, index_comparison compare, const void *context);

static inline int compare_u64(uint64_t a, uint64_t b) { return (a > b) - (a < b); }

#endif
