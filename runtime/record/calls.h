/* Ranges that are tied to a stack frame, and end by token. calls.c also holds the hot path:
 * prof_abi_begin and prof_abi_end. */
#ifndef PROF_RECORD_CALLS_H
#define PROF_RECORD_CALLS_H

#include "record/stack.h"

/* Opens a call on the calling thread, if recording is on. Returns its token, or 0. */
uint64_t calls_begin(struct label *label, struct opening opening, uintptr_t stack_position);

/* Needs the claim. A token that names no open range of this recorder changes nothing. */
void calls_end(struct recorder *recorder, uint64_t token, uint64_t now);

#endif
