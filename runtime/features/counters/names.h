/* Counters. counters.c also holds prof_count. Their names belong to the process, and are safe to
 * use on any thread. */
#ifndef PROF_COUNTERS_NAMES_H
#define PROF_COUNTERS_NAMES_H

#include "base/compiler.h"

/* They are numbered from 0, in order of first use. */
uint32_t counters_count(void);
const char *counter_name(uint32_t counter);

#endif
