/* What a launcher such as mpirun or srun says of this process. No link to MPI. For the start. */
#ifndef PROF_CONFIG_LAUNCHERS_H
#define PROF_CONFIG_LAUNCHERS_H

#include "base/compiler.h"

struct job {
  bool has_rank;
  uint64_t rank;
  uint64_t world_size; /* 0: not known */
};

/* From the variables of the nearest launcher among the process's ancestors. Those of launchers
 * further out are inherited too, and describe other jobs. */
struct job launchers_read_job(void);

#endif
