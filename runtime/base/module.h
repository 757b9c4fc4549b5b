/* libprofcupti.so holds all that needs the CUDA toolkit. The runtime loads it only on request, and
 * takes one table of functions from it for each feature. The two are built and shipped together. */
#ifndef PROF_BASE_MODULE_H
#define PROF_BASE_MODULE_H

/* The module's table of that name. Else NULL, after a warning that names `feature`, such as
 * "PROF_GPU=1". Calls the loader, so it is not for signal handlers. Safe on any thread. */
const void *module_table(const char *table_name, const char *feature);

#endif
