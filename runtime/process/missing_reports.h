/* Counts the processes that recorded ranges and made no last report. Safe in signal handlers. */
#ifndef PROF_PROCESS_MISSING_REPORTS_H
#define PROF_PROCESS_MISSING_REPORTS_H

#include "base/compiler.h"

/* This process has saved all that it has recorded. */
void missing_reports_sign_out(void);

/* Among its forked descendants. */
uint64_t missing_reports_count(void);

#endif
