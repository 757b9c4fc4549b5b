/* Walks the stack of an interrupted thread, from its signal handler. It needs no frame pointers,
 * takes no lock, and checks each page of the stack before reading it. The unwinders of libgcc and
 * libunwind can each crash or deadlock here, which is why this one exists. */
#ifndef PROF_FEATURES_SAMPLING_UNWIND_H
#define PROF_FEATURES_SAMPLING_UNWIND_H

#include <ucontext.h>

#include "features/sampling/cfi.h"

/* A function in progress. Its part of the stack lies from `sp` up to `cfa`. */
struct frame {
  const struct library *library; /* NULL for code that is in none, such as a JIT compiler's */
  uintptr_t bias;
  uintptr_t address; /* within the instruction that is running: for a caller, its call */
  uintptr_t function_start, function_end;
  uintptr_t sp, cfa;
};

struct unwinder {
  enum { UNWIND_GOES_ON, UNWIND_REACHED_END, UNWIND_LOST } state;
  uintptr_t address, registers[REGISTER_COUNT], callers[REGISTER_COUNT], readable_page;
  struct mapping mapping;
  struct cfi cfi;
};

void unwind_start(struct unwinder *unwinder, const ucontext_t *context);

/* Gives the next frame outwards. Call it only while the state is UNWIND_GOES_ON. */
void unwind_next(struct unwinder *unwinder, struct frame *frame);

#endif
