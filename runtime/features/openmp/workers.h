/* Puts an OpenMP worker's ranges under the range that opened its region. The worker copies the path
 * of that range into its own tree, and records under it at the usual cost. It stays there until its
 * next region, since it may still run tasks when the region's body has returned. Each function acts
 * on the calling thread. */
#ifndef PROF_FEATURES_OPENMP_WORKERS_H
#define PROF_FEATURES_OPENMP_WORKERS_H

#include "features/open_labels/open_labels.h"

/* Balance is taken over thread numbers, since a runtime may make new threads for each region. So a
 * worker's id stands for its number and those of the openers above it. Other threads have id 0. */
struct worker {
  uint64_t id;
  unsigned team_size;
};

/* Where a thread was when it opened a region. */
struct opener {
  const struct node *node;   /* may be NULL */
  uint64_t path_hash;        /* of the labels down to that node */
  struct label_list *labels; /* may be NULL */
  uint64_t epoch, worker_id;
};

/* A thread's place in its team, as OpenMP gives it. */
struct member {
  unsigned number, team_size, level;
};

struct opener workers_describe_opener(void);
void workers_join(const struct opener *opener, struct member member);

/* The hidden node at the end of a copied path. It keeps one worker's calls apart from those of
 * other workers, and from the path itself, into which recursion would fold them. */
struct graft {
  uint64_t key;
  struct node *node;
  struct worker worker;
  struct graft *next, *children[2]; /* a list, and a hash trie */
};

/* The head of the list; NULL if its thread has never been a worker. */
const struct graft *workers_grafts(const struct recorder *recorder);

#endif
