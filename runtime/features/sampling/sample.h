/* Takes one sample: the interrupted thread's frames, with its open ranges in their places between
 * them. */
#ifndef PROF_FEATURES_SAMPLING_SAMPLE_H
#define PROF_FEATURES_SAMPLING_SAMPLE_H

#include "features/sampling/stacks.h"
#include "features/sampling/unwind.h"

enum { MOST_STACK_ENTRIES = 512 };

/* A thread's working memory, which would not fit on a small signal stack. */
struct sample {
  struct unwinder unwinder;
  const struct open_range *range; /* the innermost that has no entry yet */
  size_t count;
  struct stack_entry entries[MOST_STACK_ENTRIES];
};

/* In the signal handler. The sample stands for so much processor time. */
void sample_take(struct sample *sample, const ucontext_t *context, uint64_t cpu_ns);

#endif
