/* Idle: the time in which a range was open and no device ran any work of this process's.
 *
 * What the devices did is known only much later. So each thread logs its begins and ends, and the
 * log is compared with the devices' busy time as late as memory allows. Thread-safe. */
#ifndef PROF_GPU_TIME_IDLE_H
#define PROF_GPU_TIME_IDLE_H

#include "features/work/busy_time.h"

/* `awaits_records` says whether some work has yet to be reported, and may run in a signal handler.
 */
void idle_start(bool (*awaits_records)(void));
void idle_stop(void);

/* Any work on any device, recorded or not, in the nanoseconds of CLOCK_MONOTONIC. */
void idle_add_work(struct interval work);

#endif
