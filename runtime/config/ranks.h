/* What a launcher such as mpirun says of a process, and the lists of PROF_RANKS. No link to MPI. */
#ifndef PROF_CONFIG_RANKS_H
#define PROF_CONFIG_RANKS_H

#include "base/words.h"

struct job {
  bool has_rank;
  uint64_t rank;
  uint64_t world_size; /* 0: not known */
};

/* From the environment. */
struct job ranks_read_job(void);

/* The list is "all", or items such as 0 and 4-7. */
struct rank_choice {
  bool is_valid, has_this_rank;
  uint64_t lowest, highest;
};
struct rank_choice ranks_choose(struct word list, uint64_t this_rank);

#endif
