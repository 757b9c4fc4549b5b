/* Has each begin and end wait for the devices, so that a range holds its own work and no other.
 * Safe on any thread. */
#ifndef PROF_FEATURES_DEVICES_H
#define PROF_FEATURES_DEVICES_H

/* prof_set_sync. */
void devices_set_callback(void (*callback)(void *context), void *context);

#endif
