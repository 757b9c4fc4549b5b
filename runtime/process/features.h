/* The features that this runtime has. */
#ifndef PROF_PROCESS_FEATURES_H
#define PROF_PROCESS_FEATURES_H

/* Once, after the options have been read. */
void features_install(void);

#endif
