/* Cuts a profile down to one label, for prof_save_label. Pure. */
#ifndef PROF_PROFILE_ONE_LABEL_H
#define PROF_PROFILE_ONE_LABEL_H

#include "profile/profile.h"

/* Leaves only that label's ranges, tagged ones too, and no tree. */
void profile_keep_label(struct profile *profile, const char *label);

#endif
