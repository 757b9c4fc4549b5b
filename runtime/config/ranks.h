/* The lists of PROF_RANKS. Pure. */
#ifndef PROF_CONFIG_RANKS_H
#define PROF_CONFIG_RANKS_H

#include "base/words.h"

/* The list is "all", or items such as 0 and 4-7. */
struct rank_choice {
  bool is_valid, has_this_rank;
  uint64_t lowest, highest;
};
struct rank_choice ranks_choose(struct word list, uint64_t this_rank);

#endif
