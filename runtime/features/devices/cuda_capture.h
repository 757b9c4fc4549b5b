/* Keeps waits for the device apart from stream capture, which a wait on any thread would ruin. The
 * plugin, CUPTI and cuda_libraries.c may all report one capture, so repeating a call changes
 * nothing. Thread-safe. */
#ifndef PROF_DEVICES_CUDA_CAPTURE_H
#define PROF_DEVICES_CUDA_CAPTURE_H

#include "base/compiler.h"

/* Call this before asking the driver to begin a capture. It gives device waits in progress a second
 * to end. One that lasts longer is inside the driver already, and may be waiting for this
 * thread. */
void capture_begins(uint64_t stream);

/* After a capture has ended, or has failed to begin. */
void capture_ended(uint64_t stream);

bool capture_is_known(void);

/* If true, no capture is known, and none begins until capture_release. */
bool capture_hold_off(void);
void capture_release(void);

void capture_forget_all(void);

#endif
