/* PROF_SAMPLE=1: samples the stack of every thread, by its processor time. */
#ifndef PROF_FEATURES_SAMPLING_H
#define PROF_FEATURES_SAMPLING_H

#include "profile/profile.h"

/* Sets what the profile says of the run as a whole. False if nothing is being sampled. Safe in
 * signal handlers. */
bool sampling_describe(struct profile_sampling *sampling);

#endif
