/* The signal that takes samples.
 *
 * It is the one that glibc keeps for itself, to have all threads change their user id. So libc lets
 * no program block it, wait for it or handle it, and SIGPROF stays free for the program's own use.
 * glibc's handler still gets every such signal that no timer sent. */
#ifndef PROF_FEATURES_SAMPLING_SIGNAL_H
#define PROF_FEATURES_SAMPLING_SIGNAL_H

#include <ucontext.h>

#include "base/raw_signals.h"

enum { SAMPLING_SIGNAL = SETXID_SIGNAL };

/* `handler` gets the timer's value. It runs with all other signals blocked, and need not keep
 * errno. */
bool signal_install(void (*handler)(void *value, const ucontext_t *context));
bool signal_is_installed(void);

#endif
