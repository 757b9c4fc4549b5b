/* A timer on each thread's own processor clock, whose signal takes a sample of that thread. Such a
 * timer fires only while its thread runs, so it interrupts no sleep. */
#ifndef PROF_FEATURES_SAMPLING_TIMERS_H
#define PROF_FEATURES_SAMPLING_TIMERS_H

#include "base/compiler.h"

/* Starts the calling thread's timer, at the start of the process or of a forked child. A thread
 * whose signal stack is smaller than `least_signal_stack` is not sampled. False after a warning. */
bool timers_start(uint64_t period_ns, size_t least_signal_stack);

/* Starts a thread that gives every other thread a timer, or has it look again now. */
void timers_follow_threads(void);

/* At the start of a new thread. */
void timers_add_caller(void);

/* glibc takes the signal when the first thread is made. */
void timers_take_signal_back(void);

/* The calling thread is about to get a signal stack of this size. */
void timers_check_signal_stack(size_t size);

/* For good. */
void timers_stop(void);

/* The processor time of the thread that gives out timers, which is none of the program's. */
uint64_t timers_own_ns(void);

/* Says why samples are missing, if they are. */
void timers_explain_gaps(void);

#endif
