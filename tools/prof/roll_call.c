#include "roll_call.h"

#include <stdlib.h>

#include "base/sort.h"
#include "cli.h"

struct answer {
  uint64_t rank, pid, first_step;
  bool is_merged;
  const char *path;
};

static void add_answer(struct roll_call *roll, struct answer answer) {
  roll->answers = room_for_one_more(roll->answers, roll->count, sizeof answer);
  roll->answers[roll->count++] = answer;
}

void roll_call_add(struct roll_call *roll, const char *path, const struct profile *profile) {
  const struct profile_run *run = &profile->run;
  for (size_t i = 0; i < profile->rank_count; i++)
    add_answer(roll, (struct answer){.rank = profile->ranks[i], .is_merged = true, .path = path});
  if (run->has_rank)
    add_answer(roll, (struct answer){run->rank, run->pid, profile->steps.first, false, path});
  else if (!profile->rank_count)
    roll->path_with_no_rank = path;
}

static int compare_answers(const void *first, const void *second) {
  const struct answer *a = first, *b = second;
  if (a->rank != b->rank) return compare_u64(a->rank, b->rank);
  return a->pid != b->pid ? compare_u64(a->pid, b->pid) : compare_u64(a->first_step, b->first_step);
}

void roll_call_finish(struct roll_call *roll, struct profile *merged) {
  if (!roll->count) return;
  if (roll->path_with_no_rank)
    fail("%s has no rank, and %s has one, so they are not of one job; leave one out",
         roll->path_with_no_rank, roll->answers->path);
  qsort(roll->answers, roll->count, sizeof *roll->answers, compare_answers);
  merged->ranks = allocate(roll->count, sizeof *merged->ranks);
  merged->ranks[merged->rank_count++] = roll->answers->rank;
  bool has_cautioned = false;
  for (const struct answer *next = roll->answers + 1; next < roll->answers + roll->count; next++) {
    const struct answer *previous = next - 1;
    if (next->rank != previous->rank) {
      merged->ranks[merged->rank_count++] = next->rank;
    } else if (next->is_merged || previous->is_merged || compare_answers(previous, next) == 0) {
      fail("%s and %s both hold rank %lu, which would count twice; leave one out", previous->path,
           next->path, next->rank);
    } else if (next->pid != previous->pid && !has_cautioned) {
      caution("%s and %s are two processes of rank %lu, and are added up", previous->path,
              next->path, next->rank);
      has_cautioned = true;
    }
  }
  free(roll->answers);
}
