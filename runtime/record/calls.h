/* The slow path of calls: the ranges of functions and scopes. Each is tied to a stack frame, and
 * its end names it by the token that its begin returned. */
#ifndef PROF_RECORD_CALLS_H
#define PROF_RECORD_CALLS_H

#include "record/stack.h"

/* Opens a call on the calling thread, if recording is on. Returns its token, or 0. */
uint64_t calls_begin(struct prof_abi_site *site, struct range_begin begin,
                     uintptr_t stack_position);

/* Ends a call, whichever thread it began on. */
void calls_end(uint64_t token, uintptr_t stack_position);

/* Ends a call on a recorder that the caller has claimed. A token that names none of its open or
 * suspended ranges changes nothing. */
void calls_close(struct recorder *recorder, uint64_t token, uint64_t now);

#endif
