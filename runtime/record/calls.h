/* Ranges that are tied to a stack frame, and end by token. calls.c also holds the hot path:
 * prof_abi_begin and prof_abi_end. */
#ifndef PROF_RECORD_CALLS_H
#define PROF_RECORD_CALLS_H

#include "record/stack.h"

/* Opens a call on the calling thread, if recording is on. Returns its token, or 0. */
uint64_t calls_begin(struct label *label, struct opening opening, uintptr_t stack_position);

/* What an adaptive run calls in place of prof_abi_begin and prof_abi_end, which also serve it. */
uint64_t calls_begin_adaptively(struct prof_abi_site *site, const void *frame);
void calls_end_adaptively(uint64_t token);

/* Needs the claim. */
uint64_t calls_open(struct recorder *recorder, struct label *label, struct opening opening);

/* Needs the claim. A token that names no open range of this recorder changes nothing. */
void calls_end(struct recorder *recorder, uint64_t token, uint64_t now);

#endif
