/* Joins a profile's sampled frames to its ranges. Pure functions. */
#ifndef PROF_PROFILE_FRAMES_H
#define PROF_PROFILE_FRAMES_H

#include "profile/profile.h"

/* Joins the frames to the ranges, adds them up, and gives each marked function its calls. It may be
 * repeated. False if memory ran out. */
bool functions_finish(struct profile *profile, struct scratch *scratch);

/* Sets each frame's totals from the self times. */
void frames_add_up(struct profile *profile);

const char *frame_name(const struct profile *profile, const struct profile_frame *frame);

#endif
