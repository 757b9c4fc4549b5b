/* The kernels and copies that each tree node launched, and the copies of the whole run. */
#ifndef PROF_GPU_TIME_LAUNCHED_H
#define PROF_GPU_TIME_LAUNCHED_H

#include "profile/device_work.h"

/* The list of the calling thread's innermost node, which lasts for good. May be NULL. */
struct launched_list *launched_list_here(void);

/* One thread at a time. The work's name must last. */
void launched_add(struct launched_list *list, const struct device_work *work);
void launched_add_copy_of_run(const struct device_work *work);

#endif
